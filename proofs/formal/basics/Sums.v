(** Finite sums and products, dot products, and the ReLU. *)

From Coq Require Import Reals Lia Lra.
From PCNN Require Import Model.
Open Scope R_scope.

(** * Sums *)

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. induction n; intros H; simpl; [reflexivity|]. rewrite IHn, H; auto. Qed.

Lemma sum_const n c : sum n (fun _ => c) = INR n * c.
Proof. induction n; [simpl; ring|]. rewrite S_INR; simpl; rewrite IHn; ring. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. intros H. rewrite (sum_ext _ _ _ H), sum_const. ring. Qed.

Lemma sum_plus n f g : sum n (fun i => f i + g i) = sum n f + sum n g.
Proof. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma sum_minus n f g : sum n (fun i => f i - g i) = sum n f - sum n g.
Proof. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma sum_scale n c f : sum n (fun i => c * f i) = c * sum n f.
Proof. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma sum_scale_r n c f : sum n (fun i => f i * c) = sum n f * c.
Proof. induction n; simpl; [|rewrite IHn]; ring. Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n; simpl in *; [|rewrite IHn]; ring. Qed.

Lemma sum_split n m f : sum (n + m) f = sum n f + sum m (fun i => f (n + i)%nat).
Proof.
  induction m; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; [|rewrite IHm]; ring.
Qed.

Lemma sum_pad n m f :
  (n <= m)%nat -> (forall i, (n <= i < m)%nat -> f i = 0) -> sum m f = sum n f.
Proof.
  intros Hle H. replace m with (n + (m - n))%nat by lia.
  rewrite sum_split, (sum_zero (m - n)); [ring|]. intros; apply H; lia.
Qed.

Lemma sum_single n j f :
  (j < n)%nat -> (forall i, (i < n)%nat -> i <> j -> f i = 0) -> sum n f = f j.
Proof.
  intros Hj H. rewrite (sum_pad (S j)) by (intros; try apply H; lia).
  simpl. rewrite sum_zero; [ring|]. intros; apply H; lia.
Qed.

Lemma sum_swap n m (f : nat -> nat -> R) :
  sum n (fun i => sum m (fun j => f i j)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n; simpl; [now rewrite sum_zero | now rewrite sum_plus, IHn]. Qed.

Lemma sum_reverse n f : sum n (fun i => f (n - 1 - i)%nat) = sum n f.
Proof.
  induction n; [reflexivity|]. rewrite sum_first. cbn [sum]. rewrite <- IHn, Rplus_comm.
  f_equal; [apply sum_ext; intros|]; f_equal; lia.
Qed.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; intros H; simpl; [lra|]. apply Rplus_le_compat; auto. Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof. intros H. rewrite <- (sum_zero n (fun _ => 0)) by reflexivity. now apply sum_le. Qed.

Lemma term_le_sum n j f : (forall i, (i < n)%nat -> 0 <= f i) -> (j < n)%nat -> f j <= sum n f.
Proof.
  induction n; intros H Hj; [lia|]. simpl.
  assert (0 <= sum n f) by (apply sum_nonneg; auto). assert (0 <= f n) by auto.
  destruct (Nat.eq_dec j n) as [->|]; [lra|].
  assert (f j <= sum n f) by (apply IHn; [auto|lia]). lra.
Qed.

Lemma sum_abs n f : Rabs (sum n f) <= sum n (fun i => Rabs (f i)).
Proof.
  induction n; simpl; [rewrite Rabs_R0; lra|]. pose proof (Rabs_triang (sum n f) (f n)). lra.
Qed.

(** * Products *)

Lemma product_first n f : product (S n) f = f O * product n (fun i => f (S i)).
Proof. induction n; simpl in *; [|rewrite IHn]; ring. Qed.

Lemma product_one n f : (forall i, (i < n)%nat -> f i = 1) -> product n f = 1.
Proof. induction n; intros H; simpl; [reflexivity|]. rewrite IHn, H; auto. ring. Qed.

Lemma product_zero n j f : (j < n)%nat -> f j = 0 -> product n f = 0.
Proof.
  induction n; intros Hj H; [lia|]. simpl.
  destruct (Nat.eq_dec j n) as [<-|]; [rewrite H | rewrite IHn by (assumption || lia)]; ring.
Qed.

(** * Dot products *)

Definition unit_vector (j : nat) : vector := fun i => if (i =? j)%nat then 1 else 0.

Definition norm_1 (d : nat) (a : vector) : R := sum d (fun i => Rabs (a i)).

Lemma unit_vector_same j : unit_vector j j = 1.
Proof. unfold unit_vector. now rewrite Nat.eqb_refl. Qed.

Lemma unit_vector_other j i : i <> j -> unit_vector j i = 0.
Proof. intros H. unfold unit_vector. now destruct (Nat.eqb_spec i j). Qed.

Lemma norm_1_nonneg d a : 0 <= norm_1 d a.
Proof. apply sum_nonneg. intros; apply Rabs_pos. Qed.

Lemma entry_le_norm_1 d a i : (i < d)%nat -> Rabs (a i) <= norm_1 d a.
Proof. apply (term_le_sum d i (fun i => Rabs (a i))). intros; apply Rabs_pos. Qed.

Lemma dot_ext d a x y : (forall i, (i < d)%nat -> x i = y i) -> dot d a x = dot d a y.
Proof. intros H. apply sum_ext. intros. now rewrite H. Qed.

Lemma dot_comm d a x : dot d a x = dot d x a.
Proof. apply sum_ext. intros; ring. Qed.

Lemma dot_plus d a x y : dot d a (fun i => x i + y i) = dot d a x + dot d a y.
Proof. unfold dot. rewrite <- sum_plus. apply sum_ext. intros; ring. Qed.

Lemma dot_minus d a x y : dot d a (fun i => x i - y i) = dot d a x - dot d a y.
Proof. unfold dot. rewrite <- sum_minus. apply sum_ext. intros; ring. Qed.

Lemma dot_scale d a c x : dot d a (fun i => c * x i) = c * dot d a x.
Proof. unfold dot. rewrite <- sum_scale. apply sum_ext. intros; ring. Qed.

Lemma dot_unit d j x : (j < d)%nat -> dot d (unit_vector j) x = x j.
Proof.
  intros H. unfold dot. rewrite (sum_single d j), unit_vector_same; [ring|assumption|].
  intros. rewrite unit_vector_other by assumption. ring.
Qed.

Lemma dot_bound d a x r :
  (forall i, (i < d)%nat -> Rabs (x i) <= r) -> Rabs (dot d a x) <= norm_1 d a * r.
Proof.
  intros H. eapply Rle_trans; [apply sum_abs|]. unfold norm_1. rewrite <- sum_scale_r.
  apply sum_le. intros. rewrite Rabs_mult. apply Rmult_le_compat_l; [apply Rabs_pos|auto].
Qed.

Lemma box_bounded d lo hi :
  exists r, 0 <= r /\ forall x, box d lo hi x -> forall i, (i < d)%nat -> Rabs (x i) <= r.
Proof.
  exists (norm_1 d lo + norm_1 d hi).
  pose proof (norm_1_nonneg d lo). pose proof (norm_1_nonneg d hi). split; [lra|].
  intros x Hx i Hi. specialize (Hx i Hi).
  pose proof (entry_le_norm_1 d lo i Hi). pose proof (entry_le_norm_1 d hi i Hi).
  split_Rabs; lra.
Qed.

(** * The ReLU *)

Lemma relu_pass y : 0 <= y -> relu y = y.
Proof. apply Rmax_right. Qed.

Lemma relu_kill y : y <= 0 -> relu y = 0.
Proof. apply Rmax_left. Qed.

Lemma relu_nonneg y : 0 <= relu y.
Proof. apply Rmax_l. Qed.

Lemma relu_cases y : (y <= 0 /\ relu y = 0) \/ (0 <= y /\ relu y = y).
Proof. unfold relu, Rmax. destruct (Rle_dec 0 y); lra. Qed.

Lemma relu_scale c y : 0 <= c -> relu (c * y) = c * relu y.
Proof. intros H. unfold relu. rewrite <- RmaxRmult by assumption. f_equal; ring. Qed.

Lemma relu_lipschitz y z : Rabs (relu y - relu z) <= Rabs (y - z).
Proof. pose proof (relu_cases y). pose proof (relu_cases z). split_Rabs; lra. Qed.
