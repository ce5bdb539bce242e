(** Invertible circulants are dense: v - tau e_0 has an inverse for all small tau > 0.

    The first d + 1 convolution powers of v are dependent, so p(v) = 0 for some polynomial p other
    than 0. Modulo v - tau, that is p(tau), which is not 0 for small tau. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Sums Convolution Filters LinearAlgebra Small.
Open Scope R_scope.

Lemma polynomial_nonzero_near_0 w k : nth k w 0 <> 0 -> for_small (fun z => polynomial w z <> 0).
Proof.
  revert k. induction w as [|a w IH]; intros k Hk; [now destruct k|].
  destruct (Req_dec a 0) as [->|Ha%Rabs_pos_lt].
  - destruct k; [easy|]. apply (for_small_imp _ _ (IH k Hk)). intros z Hz Hw.
    rewrite polynomial_cons. nra.
  - apply (for_small_imp _ _ (for_small_times (taps_norm w) _ Ha)). intros z Hz Hsmall.
    pose proof (polynomial_bound w z ltac:(split_Rabs; lra)). rewrite polynomial_cons.
    split_Rabs; nra.
Qed.

Section Circulants.
Variable d : nat.

Definition circulant (v : vector) : vector -> vector := convolve d (taps_of d v).

Lemma circulant_comm v h i : (i < d)%nat -> circulant v h i = circulant h v i.
Proof.
  intros Hi. unfold circulant. rewrite !convolve_taps_of, <- (sum_behind d i) by easy.
  apply sum_ext. intros k Hk. rewrite behind_involutive by easy. ring.
Qed.

Lemma circulant_unit h i : (i < d)%nat -> circulant h (unit_vector 0) i = h i.
Proof.
  intros Hi. rewrite circulant_comm by easy. unfold circulant. rewrite convolve_taps_of.
  rewrite <- (behind_0 d i Hi) at 1. apply (dot_unit d 0 (fun k => h (behind d i k))). lia.
Qed.

Lemma circulant_inverse v n : (forall i, (i < d)%nat -> circulant v n i = unit_vector 0 i) ->
  forall x i, (i < d)%nat -> circulant v (circulant n x) i = x i.
Proof.
  intros H x i Hi. rewrite <- (circulant_unit x i Hi). unfold circulant at 1 3.
  rewrite (convolve_ext d _ _ (circulant x n)) by (lia || apply circulant_comm).
  unfold circulant. rewrite convolve_comm by lia. apply convolve_ext; [lia | exact H].
Qed.

Variable v : vector.

Definition lowered (tau : R) : vector := fun i => v i - tau * unit_vector 0 i.

Lemma circulant_lowered tau h i : (i < d)%nat ->
  circulant (lowered tau) h i = circulant v h i - tau * h i.
Proof.
  intros Hi. rewrite !(circulant_comm _ h), <- (circulant_unit h i) by easy.
  unfold circulant, lowered. now rewrite convolve_minus, convolve_scale.
Qed.

Definition power (k : nat) : vector := Nat.iter k (circulant v) (unit_vector 0).

Definition has_remainder (tau : R) (h : vector) (r : R) : Prop :=
  exists q, forall i, (i < d)%nat -> h i = circulant (lowered tau) q i + r * unit_vector 0 i.

Lemma power_remainder tau k : has_remainder tau (power k) (tau ^ k).
Proof.
  induction k as [|k (q & IH)].
  - exists (fun _ => 0). intros i _. unfold circulant. rewrite convolve_const.
    cbn [power Nat.iter nat_rect pow]. ring.
  - exists (fun j => power k j + tau * q j). intros i Hi. unfold circulant at 1.
    rewrite convolve_plus, convolve_scale. fold (circulant (lowered tau)).
    rewrite (circulant_lowered tau (power k)), IH by easy.
    change (power (S k)) with (circulant v (power k)). cbn [pow]. ring.
Qed.

Lemma combination_remainder tau p n :
  has_remainder tau (fun i => sum n (fun k => power k i * p k)) (sum n (fun k => p k * tau ^ k)).
Proof.
  induction n as [|n (q & IH)]; cbn [sum].
  - exists (fun _ => 0). intros i _. unfold circulant. rewrite convolve_const. ring.
  - destruct (power_remainder tau n) as (q' & H). exists (fun j => q j + p n * q' j). intros i Hi.
    rewrite IH, H by easy. unfold circulant. rewrite convolve_plus, convolve_scale. ring.
Qed.

Theorem lowered_is_invertible : for_small (fun tau =>
  exists n, forall x i, (i < d)%nat -> circulant (lowered tau) (circulant n x) i = x i).
Proof.
  destruct (kernel_vector d (fun i k => power k i)) as (p & (k & Hk & Hpk) & Hp).
  rewrite <- (nth_taps_of (S d) p k Hk) in Hpk.
  apply (for_small_imp _ _ (polynomial_nonzero_near_0 _ _ Hpk)). intros tau _ Hvalue.
  unfold polynomial in Hvalue. rewrite length_taps_of in Hvalue.
  rewrite (sum_ext _ _ (fun k => p k * tau ^ k)) in Hvalue by (intros; now rewrite nth_taps_of).
  destruct (combination_remainder tau p (S d)) as (q & Hq).
  set (r := sum (S d) (fun k => p k * tau ^ k)) in *.
  exists (fun j => - / r * q j). apply circulant_inverse. intros i Hi.
  specialize (Hq i Hi). specialize (Hp i Hi). unfold dot, circulant in *. rewrite convolve_scale.
  replace (convolve _ _ q i) with (- r * unit_vector 0 i) by lra. now field.
Qed.

End Circulants.
