(** Weighted sums over lists of rationals, and how the layers of Model.v are made of them. *)

From Coq Require Import Reals NArith ZArith QArith List Lia Lra.
From PCNN Require Import Model.
From PCNN.certificate Require Import Weights Rationals.
Import ListNotations.
Open Scope R_scope.

Fixpoint weigh (ws : list bigQ) (g : nat -> R) : R :=
  match ws with [] => 0 | w :: rest => val w * g O + weigh rest (fun k => g (S k)) end.

Definition norm (ws : list bigQ) : bigQ := fold_right (fun w => qadd (qabs w)) 0%bigQ ws.

Definition numbers := map BigQ.of_Q.

Lemma weigh_ext ws : forall g h, (forall k, g k = h k) -> weigh ws g = weigh ws h.
Proof. induction ws; intros g h H; cbn [weigh]; [|rewrite H; f_equal]; auto. Qed.

Lemma weigh_close ws r : forall g h, (forall k, (k < length ws)%nat -> Rabs (g k - h k) <= r) ->
  Rabs (weigh ws g - weigh ws h) <= val (norm ws) * r.
Proof.
  induction ws as [|w ws IH]; intros g h H; cbn [weigh norm fold_right length] in *.
  - rewrite val_0. apply Rabs_bounds. lra.
  - pose proof (Rabs_product _ _ _ _ (Rle_refl (Rabs (val w))) (H O ltac:(lia))) as first.
    specialize (IH (fun k => g (S k)) (fun k => h (S k)) ltac:(intros; apply H; lia)).
    rewrite val_qadd, val_qabs. fold (norm ws). rewrite Rabs_bounds in *. lra.
Qed.

(** * Finite sums *)

Lemma sum_ext n f g : (forall k, (k < n)%nat -> f k = g k) -> sum n f = sum n g.
Proof. induction n; intros H; cbn [sum]; [|rewrite IHn, H]; auto. Qed.

Lemma sum_split m n f : sum (m + n) f = sum m f + sum n (fun k => f (m + k)%nat).
Proof. induction n; rewrite ?Nat.add_0_r, ?Nat.add_succ_r; cbn [sum]; lra. Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun k => f (S k)).
Proof. rewrite (sum_split 1 n). cbn. ring. Qed.

Lemma sum_reversed n : forall f, sum n (fun k => f (n - S k)%nat) = sum n f.
Proof.
  induction n; intros f; [reflexivity|].
  rewrite sum_first. cbn [sum Nat.sub]. rewrite IHn, Nat.sub_0_r. ring.
Qed.

Lemma weigh_numbers ws : forall g,
  weigh (numbers ws) g = sum (length ws) (fun k => nth k (map Q2R ws) 0 * g k).
Proof.
  induction ws as [|w ws IH]; intros g; [reflexivity|].
  cbn [length numbers map weigh]. now rewrite sum_first, val_of_Q, IH.
Qed.

Lemma dot_weigh d a x : length a = d -> dot d (vector_of a) x = weigh (numbers a) x.
Proof. intros <-. now rewrite weigh_numbers. Qed.

Definition before_relu (d : nat) (l : rational_layer) (h : vector) (i : nat) : R :=
  weigh (numbers (filter_taps l)) (fun k => h (behind d i k)) - Q2R (bias_at l (N.of_nat i)).

Lemma step_weigh d l h i : step d h (layer_of l) i = relu (before_relu d l h i).
Proof.
  unfold step, before_relu, convolve; cbn [layer_of fst snd]. now rewrite weigh_numbers, map_length.
Qed.

Lemma relu_dead y : y <= 0 -> relu y = 0.
Proof. apply Rmax_left. Qed.

Lemma relu_alive y : 0 <= y -> relu y = y.
Proof. apply Rmax_right. Qed.

Lemma relu_close x y r : Rabs (x - y) <= r -> Rabs (relu x - relu y) <= r.
Proof. rewrite !Rabs_bounds. unfold relu, Rmax. repeat destruct Rle_dec; lra. Qed.

(** * Cells on a ring

    The procedure counts cells in binary, for a ring may have thousands. *)

Definition back (d i k : N) : N := ((i + (d - 1) * k) mod d)%N.

Definition all_cells (d : nat) : list N := N.peano_rect _ [] cons (N.of_nat d).

Lemma in_all_cells d i : (i < d)%nat -> In (N.of_nat i) (all_cells d).
Proof.
  unfold all_cells. induction d as [|d IH]; intros H; [lia|].
  rewrite Nat2N.inj_succ, N.peano_rect_succ.
  destruct (Nat.eq_dec d i) as [->|]; [now left | right; apply IH; lia].
Qed.

Lemma back_behind d i k : back (N.of_nat d) (N.of_nat i) (N.of_nat k) = N.of_nat (behind d i k).
Proof.
  unfold back, behind. now rewrite Nat2N.inj_mod, Nat2N.inj_add, Nat2N.inj_mul, Nat2N.inj_sub.
Qed.

Lemma behind_Z d i k : (0 < d)%nat ->
  Z.of_nat (behind d i k) = ((Z.of_nat i - Z.of_nat k) mod Z.of_nat d)%Z.
Proof.
  intros H. unfold behind. rewrite Nat2Z.inj_mod, <- (Z_mod_plus_full (_ - _) (Z.of_nat k)).
  f_equal. nia.
Qed.

Lemma behind_lt d i k : (0 < d)%nat -> (behind d i k < d)%nat.
Proof. intros H. apply Nat.mod_upper_bound. lia. Qed.

Lemma behind_behind d i k m : (0 < d)%nat -> behind d (behind d i k) m = behind d i (k + m).
Proof. intros H. apply Nat2Z.inj. rewrite !behind_Z, Zminus_mod_idemp_l by easy. f_equal. lia. Qed.

Lemma ahead_of_behind d i k : (i < d)%nat ->
  ((N.of_nat (behind d i k) + N.of_nat k) mod N.of_nat d)%N = N.of_nat i.
Proof.
  intros H. apply N2Z.inj.
  rewrite N2Z.inj_mod, N2Z.inj_add, !nat_N_Z, behind_Z, Zplus_mod_idemp_l, Z.sub_add by lia.
  apply Z.mod_small. lia.
Qed.

Lemma sum_around d i f : (i < d)%nat -> sum d (fun k => f (behind d i k)) = sum d f.
Proof.
  intros H. set (n := (d - S i)%nat). assert (parts : d = (S i + n)%nat) by lia.
  rewrite parts at 1. rewrite parts at 1. rewrite !sum_split.
  rewrite <- (sum_reversed (S i) f), <- (sum_reversed n (fun k => f (S i + k)%nat)).
  f_equal; apply sum_ext; intros k Hk; f_equal; apply Nat2Z.inj; rewrite behind_Z by lia; symmetry.
  - apply Z.mod_unique_pos with 0%Z; lia.
  - apply Z.mod_unique_pos with (-1)%Z; lia.
Qed.
