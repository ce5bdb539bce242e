(** Circular convolution is linear and commutes with shifts; a network reads only its d cells. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Sums.
Open Scope R_scope.

(** * The cell k places behind cell i *)

Lemma behind_lt d i k : (0 < d)%nat -> (behind d i k < d)%nat.
Proof. intros. apply Nat.mod_upper_bound. lia. Qed.

Lemma behind_unique d i k j q : (j < d)%nat -> (j + k = i + q * d)%nat -> behind d i k = j.
Proof.
  intros Hj H. unfold behind. rewrite <- (Nat.mod_add _ q) by lia.
  symmetry. apply (Nat.mod_unique _ _ k); nia.
Qed.

Lemma behind_le d i k : (k <= i < d)%nat -> behind d i k = (i - k)%nat.
Proof. intros. apply (behind_unique _ _ _ _ 0); lia. Qed.

Lemma behind_wrap d i k : (i < k <= d)%nat -> behind d i k = (i + d - k)%nat.
Proof. intros. apply (behind_unique _ _ _ _ 1); lia. Qed.

Lemma behind_0 d i : (i < d)%nat -> behind d i 0 = i.
Proof. intros. rewrite behind_le; lia. Qed.

Lemma behind_cases d i k : (i < d)%nat -> (k <= d)%nat ->
  (k <= i /\ behind d i k = i - k \/ i < k /\ behind d i k = i + d - k)%nat.
Proof.
  intros. destruct (Nat.le_gt_cases k i); [rewrite behind_le | rewrite behind_wrap]; lia.
Qed.

Lemma behind_behind d i j k : (0 < d)%nat -> behind d (behind d i j) k = behind d i (j + k).
Proof. intros. unfold behind. rewrite Nat.add_mod_idemp_l by lia. f_equal. ring. Qed.

Lemma behind_comm d i j k : (0 < d)%nat -> behind d (behind d i j) k = behind d (behind d i k) j.
Proof. intros. now rewrite !behind_behind, Nat.add_comm. Qed.

Lemma behind_mod d i k : (0 < d)%nat -> behind d i (k mod d) = behind d i k.
Proof.
  intros. unfold behind.
  now rewrite <- Nat.add_mod_idemp_r, Nat.mul_mod_idemp_r, Nat.add_mod_idemp_r by lia.
Qed.

Lemma behind_involutive d i k : (i < d)%nat -> (k < d)%nat -> behind d i (behind d i k) = k.
Proof.
  intros Hi Hk. pose proof (behind_cases d i k). pose proof (behind_cases d i (behind d i k)). lia.
Qed.

(** A sum over all cells may be taken backwards from any cell. *)
Lemma sum_behind d i f : (i < d)%nat -> sum d (fun k => f (behind d i k)) = sum d f.
Proof.
  intros Hi. replace d with (S i + (d - S i))%nat at 1 2 by lia. rewrite !sum_split.
  f_equal; symmetry; rewrite <- sum_reverse; apply sum_ext; intros k Hk; f_equal.
  - rewrite behind_le; lia.
  - rewrite behind_wrap; lia.
Qed.

(** Or it may start at any cell. *)
Lemma sum_rotate d p f : (p < d)%nat -> sum d (fun i => f (behind d i p)) = sum d f.
Proof.
  intros Hp. transitivity (sum (p + (d - p)) (fun i => f (behind d i p))); [f_equal; lia|].
  transitivity (sum (d - p + p) f); [|f_equal; lia]. rewrite !sum_split, Rplus_comm.
  f_equal; apply sum_ext; intros k Hk; f_equal; [rewrite behind_le | rewrite behind_wrap]; lia.
Qed.

(** * Convolution *)

Lemma convolve_ext d w g h i : (0 < d)%nat ->
  (forall j, (j < d)%nat -> g j = h j) -> convolve d w g i = convolve d w h i.
Proof. intros Hd H. apply sum_ext. intros. now rewrite H by now apply behind_lt. Qed.

Lemma convolve_plus d w g h i :
  convolve d w (fun j => g j + h j) i = convolve d w g i + convolve d w h i.
Proof. apply (dot_plus _ (fun k => nth k w 0)). Qed.

Lemma convolve_minus d w g h i :
  convolve d w (fun j => g j - h j) i = convolve d w g i - convolve d w h i.
Proof. apply (dot_minus _ (fun k => nth k w 0)). Qed.

Lemma convolve_scale d w c h i : convolve d w (fun j => c * h j) i = c * convolve d w h i.
Proof. apply (dot_scale _ (fun k => nth k w 0)). Qed.

Lemma convolve_const d w c i : convolve d w (fun _ => c) i = polynomial w 1 * c.
Proof.
  unfold polynomial. rewrite <- sum_scale_r. apply sum_ext. intros. rewrite pow1. ring.
Qed.

Definition taps_norm (w : taps) : R := norm_1 (length w) (fun k => nth k w 0).

Lemma convolve_bound d w h r i : (0 < d)%nat ->
  (forall j, (j < d)%nat -> Rabs (h j) <= r) -> Rabs (convolve d w h i) <= taps_norm w * r.
Proof. intros Hd H. apply (dot_bound _ (fun k => nth k w 0)). auto using behind_lt. Qed.

Lemma convolve_cons d a w h i : (0 < d)%nat ->
  convolve d (a :: w) h i = a * h (behind d i 0) + convolve d w h (behind d i 1).
Proof.
  intros Hd. unfold convolve. cbn [length]. rewrite sum_first. f_equal.
  apply sum_ext. intros. now rewrite behind_behind.
Qed.

Lemma convolve_behind d w h i k : (0 < d)%nat ->
  convolve d w (fun j => h (behind d j k)) i = convolve d w h (behind d i k).
Proof. intros Hd. apply sum_ext. intros. now rewrite behind_comm. Qed.

Lemma convolve_comm d v w h i : (0 < d)%nat ->
  convolve d v (convolve d w h) i = convolve d w (convolve d v h) i.
Proof.
  intros Hd. unfold convolve at 1. erewrite sum_ext by (intros; symmetry; apply sum_scale).
  rewrite sum_swap. apply sum_ext. intros j _. unfold convolve. rewrite <- sum_scale.
  apply sum_ext. intros k _. rewrite (behind_comm d i j k Hd). ring.
Qed.

(** * Layers *)

Lemma step_ext d g h l i : (0 < d)%nat ->
  (forall j, (j < d)%nat -> g j = h j) -> step d g l i = step d h l i.
Proof. intros Hd H. unfold step. now rewrite (convolve_ext d _ g h). Qed.

Lemma layers_ext d ls : forall g h, (forall j, (j < d)%nat -> g j = h j) ->
  forall i, (i < d)%nat -> fold_left (step d) ls g i = fold_left (step d) ls h i.
Proof.
  induction ls as [|l ls IH]; intros g h H; [exact H|].
  apply IH. intros j Hj. apply step_ext; [lia|exact H].
Qed.

Lemma output_ext d n x y : (forall i, (i < d)%nat -> x i = y i) -> output d n x = output d n y.
Proof. intros H. apply dot_ext, layers_ext, H. Qed.
