(** One fact of linear algebra, by elimination: d + 1 vectors in R^d are dependent.
    A matrix is the sequence of its rows. *)

From Coq Require Import Reals List Lia Lra Classical.
From PCNN Require Import Model Sums Convolution.
Open Scope R_scope.

Definition nonzero (d : nat) (v : vector) : Prop := exists j, (j < d)%nat /\ v j <> 0.

Lemma zero_or_nonzero d v : (forall j, (j < d)%nat -> v j = 0) \/ nonzero d v.
Proof.
  destruct (classic (nonzero d v)) as [|H]; [now right|left].
  intros j Hj. apply NNPP. intros Hv. apply H. now exists j.
Qed.

Lemma dot_zero d a x : (forall i, (i < d)%nat -> x i = 0) -> dot d a x = 0.
Proof. intros H. apply sum_zero. intros. rewrite H by assumption. ring. Qed.

(** d homogeneous equations in d + 1 unknowns have a solution other than 0. *)
Theorem kernel_vector d : forall A : nat -> vector,
  exists v, nonzero (S d) v /\ forall i, (i < d)%nat -> dot (S d) (A i) v = 0.
Proof.
  induction d as [|d IH]; intros A.
  { exists (fun _ => 1). split; [exists O; split; [lia|lra] | lia]. }
  destruct (zero_or_nonzero (S d) (fun i => A i (S d))) as [Hzero | (p & Hp & Hpivot)].
  { exists (unit_vector (S d)). split.
    - exists (S d). rewrite unit_vector_same. split; [lia|lra].
    - intros i Hi. rewrite dot_comm, dot_unit; auto. }
  (* Row p eliminates the last unknown, and the last row takes the place of row p. *)
  set (reduced := fun i j => A i j - A i (S d) / A p (S d) * A p j).
  destruct (IH (fun i => reduced (if (i =? p)%nat then d else i))) as (v & (j & Hj & Hvj) & Hv).
  exists (fun j => if (j =? S d)%nat then - dot (S d) (A p) v / A p (S d) else v j). split.
  { exists j. destruct (Nat.eqb_spec j (S d)); split; (assumption || lia). }
  intros i Hi. change (dot (S (S d)) ?a ?x) with (dot (S d) a x + a (S d) * x (S d)). cbv beta.
  rewrite Nat.eqb_refl, (dot_ext _ _ _ v)
    by (intros k Hk; destruct (Nat.eqb_spec k (S d)); [lia|reflexivity]).
  destruct (Nat.eq_dec i p) as [->|Hip]; [now field|].
  assert (E : dot (S d) (reduced i) v = 0).
  { destruct (Nat.eq_dec i d) as [->|].
    - specialize (Hv p). rewrite Nat.eqb_refl in Hv. apply Hv. lia.
    - specialize (Hv i). destruct (Nat.eqb_spec i p); [lia|]. apply Hv. lia. }
  unfold reduced in E. rewrite dot_comm, dot_minus, dot_scale, !(dot_comm _ v) in E.
  rewrite <- E. change (fun k => A i k) with (A i). now field.
Qed.

(** A square matrix sends some v other than 0 to a multiple of y, by a factor c >= 0. *)
Lemma reach_multiple d (A : nat -> vector) (y : vector) : nonzero d y ->
  exists v c, nonzero d v /\ 0 <= c /\ forall i, (i < d)%nat -> dot d (A i) v = c * y i.
Proof.
  intros (k & Hk & Hy).
  destruct (kernel_vector d (fun i j => if (j =? d)%nat then - y i else A i j)) as (v & Hv & H).
  assert (E : forall i, (i < d)%nat -> dot d (A i) v = v d * y i).
  { intros i Hi. specialize (H i Hi). unfold dot in *. cbn [sum] in H. rewrite Nat.eqb_refl in H.
    rewrite (sum_ext _ _ (fun j => A i j * v j)) in H; [lra|].
    intros j Hj. destruct (Nat.eqb_spec j d); [lia|reflexivity]. }
  assert (Hnonzero : nonzero d v).
  { destruct (zero_or_nonzero d v) as [Hzero|]; [exfalso|assumption].
    destruct Hv as (j & Hj & Hvj). destruct (Nat.eq_dec j d) as [->|]; [|apply Hvj, Hzero; lia].
    specialize (E k Hk). rewrite dot_zero in E by assumption. nra. }
  destruct (Rle_lt_dec 0 (v d)); [now exists v, (v d)|].
  exists (fun j => -1 * v j), (- v d). repeat split; [|lra|].
  - destruct Hnonzero as (j & Hj & Hvj). exists j. split; [assumption|lra].
  - intros i Hi. rewrite dot_scale, E by assumption. ring.
Qed.

(** * Filters as matrices *)

Lemma convolve_as_dot d w h i : (0 < d)%nat ->
  convolve d w h i = dot d (fun j => convolve d w (unit_vector j) i) h.
Proof.
  intros Hd. unfold dot, convolve. symmetry.
  erewrite sum_ext by (intros; symmetry; apply sum_scale_r). rewrite sum_swap.
  apply sum_ext. intros k _. rewrite (sum_single d (behind d i k)), unit_vector_same.
  - ring.
  - now apply behind_lt.
  - intros. rewrite unit_vector_other by auto. ring.
Qed.
