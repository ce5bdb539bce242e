(** A continuous function attains its extrema on a box. The minimum is taken at a cluster point of
    the sublevel sets, whose coordinates are found one by one as upper limits. *)

From Coq Require Import Reals Lia Lra Classical.
From PCNN Require Import Model.
Open Scope R_scope.

Section Minimum.
  Variables (d : nat) (lo hi : vector) (f : vector -> R).
  Hypothesis nonempty : box d lo hi lo.

  Let rivals k y z eps x :=
    box d lo hi x /\ f x <= f z /\ forall i, (i < k)%nat -> Rabs (x i - y i) < eps.

  (** Every sublevel set comes arbitrarily close to y in the first k coordinates. *)
  Let clusters k y := forall z eps, box d lo hi z -> 0 < eps -> exists x, rivals k y z eps x.

  Lemma rivals_directed k y z1 z2 e1 e2 : box d lo hi z1 -> box d lo hi z2 -> 0 < e1 -> 0 < e2 ->
    exists z e, box d lo hi z /\ 0 < e /\
      forall x, rivals k y z e x -> rivals k y z1 e1 x /\ rivals k y z2 e2 x.
  Proof.
    intros. exists (if Rle_dec (f z1) (f z2) then z1 else z2), (Rmin e1 e2).
    split; [now destruct Rle_dec|]. split; [now apply Rmin_pos|].
    pose proof (Rmin_l e1 e2). pose proof (Rmin_r e1 e2). intros x (Hx & Hf & Hclose).
    split; (split; [exact Hx|]; split; [destruct Rle_dec; lra|]);
      intros i Hi; specialize (Hclose i Hi); lra.
  Qed.

  Lemma next_coordinate k y : (k < d)%nat -> clusters k y ->
    exists t, lo k <= t <= hi k /\ clusters (S k) (fun i => if (i =? k)%nat then t else y i).
  Proof.
    intros Hk Hy.
    set (E u := forall z e, box d lo hi z -> 0 < e -> exists x, rivals k y z e x /\ u <= x k).
    assert (Hlo : E (lo k)).
    { intros z e Hz He. destruct (Hy z e Hz He) as [x Hx]. exists x. split; [|apply Hx]; assumption. }
    assert (Hhi : is_upper_bound E (hi k)).
    { intros u Hu. destruct (Hu lo 1 nonempty Rlt_0_1) as (x & [Hx _] & ?). specialize (Hx k Hk). lra. }
    destruct (completeness E) as (t & Hupper & Hleast); [now exists (hi k) | now exists (lo k) |].
    exists t. split; [auto|]. intros z eps Hz Heps. apply NNPP. intros Hnone.
    (* Otherwise whatever lies above t - eps would lift the upper limit to t + eps. *)
    enough (t <= t - eps) by lra. apply Hleast. intros u Hu. apply Rnot_lt_le. intros Hlarge.
    enough (t + eps <= t) by lra. apply Hupper. intros z' e' Hz' He'.
    destruct (rivals_directed k y z z' eps e') as (z0 & e0 & Hz0 & He0 & Hboth); try assumption.
    destruct (Hu z0 e0 Hz0 He0) as (x & Hx & Hux). apply Hboth in Hx as [(Hx & Hf & Hclose) Hx'].
    exists x. split; [exact Hx'|]. apply Rnot_lt_le. intros Hsmall.
    apply Hnone. exists x. split; [exact Hx|]. split; [exact Hf|].
    intros i Hi. destruct (Nat.eqb_spec i k) as [->|]; [apply Rabs_def1; lra | apply Hclose; lia].
  Qed.

  Lemma cluster_point k : (k <= d)%nat -> exists y, box d lo hi y /\ clusters k y.
  Proof.
    induction k as [|k IH]; intros Hk.
    - exists lo. split; [exact nonempty|]. intros z eps Hz _. exists z.
      split; [exact Hz|]. split; [lra|lia].
    - destruct IH as (y & Hy & Hc); [lia|]. destruct (next_coordinate k y Hk Hc) as (t & Ht & H).
      eexists. split; [|exact H]. intros i Hi. destruct (Nat.eqb_spec i k) as [->|]; auto.
  Qed.

  Theorem minimum_attained : continuous_in d f ->
    exists y, box d lo hi y /\ forall z, box d lo hi z -> f y <= f z.
  Proof.
    intros Hf. destruct (cluster_point d (le_n d)) as (y & Hy & Hc). exists y. split; [exact Hy|].
    intros z Hz. apply Rnot_lt_le. intros Hlt.
    destruct (Hf y (f y - f z)) as (delta & Hdelta & Hnear); [lra|].
    destruct (Hc z delta Hz Hdelta) as (x & _ & Hle & Hclose).
    apply Hnear, Rabs_def2 in Hclose. lra.
  Qed.
End Minimum.

Theorem maximum_attained d lo hi f : box d lo hi lo -> continuous_in d f ->
  exists y, box d lo hi y /\ forall z, box d lo hi z -> f z <= f y.
Proof.
  intros Hbox Hf. destruct (minimum_attained d lo hi (fun x => - f x) Hbox) as (y & Hy & H).
  - intros y eps Heps. destruct (Hf y eps Heps) as (delta & Hdelta & H). exists delta.
    split; [exact Hdelta|]. intros z Hz. apply H, Rabs_def2 in Hz. apply Rabs_def1; lra.
  - exists y. split; [exact Hy|]. intros z Hz. apply H in Hz. lra.
Qed.
