(** Equations (2) and (3): the entries of the matrix of a filter, and products modulo z^d - 1. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model ConvolutionClaims Sums Convolution Filters LinearAlgebra.
Import ListNotations.
Open Scope R_scope.

Ltac no_zero_tap := split; [reflexivity | simpl; lra].

(** * Equation (2) *)

Theorem plain_sum_does_not_wrap : ~ eq_2.
Proof.
  intros H.
  specialize (H 3%nat 2%nat [1; 1; 1] (unit_vector 2) O ltac:(lia) ltac:(no_zero_tap) ltac:(lia)).
  unfold convolve, unit_vector in H. simpl in H. lra.
Qed.

Lemma behind_is_difference d i m : (1 <= d)%nat ->
  Z.of_nat (behind d i m) = ((Z.of_nat i - Z.of_nat m) mod Z.of_nat d)%Z.
Proof.
  intros Hd. unfold behind.
  rewrite Nat2Z.inj_mod, <- (Z.mod_add (Z.of_nat i - _) (Z.of_nat m)) by lia. f_equal. nia.
Qed.

Lemma times_z_rotates d c z : (1 <= d)%nat ->
  z * sum d (fun i => c i * z ^ i) =
  (z ^ d - 1) * c (d - 1)%nat + sum d (fun i => c (behind d i 1) * z ^ i).
Proof.
  intros Hd. destruct d as [|n]; [lia|]. rewrite (sum_first n (fun i => c (behind _ i 1) * _)).
  rewrite behind_wrap by lia. cbn [sum]. rewrite Rmult_plus_distr_l, <- sum_scale.
  rewrite (sum_ext n (fun i => c (behind _ _ _) * _) (fun i => z * (c i * z ^ i))).
  - simpl. rewrite Nat.sub_0_r. ring.
  - intros i Hi. rewrite behind_le by lia. simpl. rewrite Nat.sub_0_r. ring.
Qed.

Theorem product_modulo_circle : eq_2_repaired.
Proof.
  intros d Hd. split; [intros; now apply behind_is_difference|].
  intros w p. induction w as [|a w [q IH]].
  - exists []. intros z.
    rewrite (sum_zero d (fun i => convolve _ _ _ _ * _)), polynomial_nil; [ring|].
    intros. apply Rmult_0_l.
  - exists (convolve d w p (d - 1)%nat :: q). intros z. rewrite !polynomial_cons.
    rewrite (sum_ext d (fun i => convolve _ _ _ _ * _)
      (fun i => a * (p i * z ^ i) + convolve d w p (behind d i 1) * z ^ i))
      by (intros; rewrite convolve_cons, behind_0 by assumption; ring).
    rewrite sum_plus, sum_scale, Rmult_plus_distr_r, Rmult_assoc, IH, Rmult_plus_distr_l.
    rewrite times_z_rotates by exact Hd. ring.
Qed.

(** * Equation (3) *)

Theorem printed_entries_are_wrong : ~ eq_3.
Proof.
  intros [H|H]; specialize (H 5%nat 2%nat [1; 2; 3] ltac:(lia) ltac:(lia) ltac:(no_zero_tap));
    [|specialize (H 3%nat ltac:(lia))]; unfold circulant, convolve in H; simpl in H; lra.
Qed.

Lemma circulant_entry d w i j : (length w <= S d)%nat -> (i < d)%nat -> (j < d)%nat ->
  circulant d w i j = nth (behind d i j) w 0 + (if (behind d i j =? 0)%nat then nth d w 0 else 0).
Proof.
  intros Hw Hi Hj.
  change (circulant d w i j) with (weigh w (fun k => unit_vector j (behind d i k))).
  rewrite (weigh_pad _ _ _ Hw). cbn [sum]. pose proof (behind_cases d i j Hi). f_equal.
  - rewrite (sum_single d (behind d i j)), behind_involutive, unit_vector_same; try lia; [ring|].
    intros k Hk Hother. rewrite unit_vector_other; [ring|]. pose proof (behind_cases d i k Hi). lia.
  - rewrite (behind_wrap d i d) by lia. unfold unit_vector.
    destruct (Nat.eqb_spec (i + d - d) j), (Nat.eqb_spec (behind d i j) 0); (ring || lia).
Qed.

Lemma next_cell d i : (i < d)%nat -> (S i < d /\ S i mod d = S i \/ S i = d /\ S i mod d = 0)%nat.
Proof.
  intros Hi. destruct (Nat.eq_dec (S i) d) as [E|];
    [rewrite E, Nat.mod_same | rewrite Nat.mod_small]; lia.
Qed.

Lemma behind_next d i j :
  (i < d)%nat -> (j < d)%nat -> behind d (S i mod d) (S j mod d) = behind d i j.
Proof.
  intros Hi Hj. pose proof (behind_cases d i j Hi).
  destruct (next_cell d i Hi) as [[? ->]|[? ->]], (next_cell d j Hj) as [[? ->]|[? ->]];
    match goal with |- behind d ?a ?b = _ => pose proof (behind_cases d a b) end; lia.
Qed.

Theorem circulant_entries : eq_3_repaired.
Proof.
  intros d s w Hd Hs Hw T tap.
  assert (E : forall i j, (i < d)%nat -> (j < d)%nat -> T i j = tap (behind d i j))
    by (intros; apply circulant_entry; lia).
  assert (Hcorner : T (d - 2)%nat (d - 1)%nat = nth (d - 1) w 0).
  { rewrite E, behind_wrap by lia. replace (d - 2 + d - (d - 1))%nat with (d - 1)%nat by lia.
    unfold tap. destruct (Nat.eqb_spec (d - 1) 0); [lia|ring]. }
  repeat split.
  - intros. apply convolve_as_dot. lia.
  - now apply E.
  - now rewrite !E, behind_next by (assumption || apply Nat.mod_upper_bound; lia).
  - intros j Hj. now rewrite E, behind_le by lia.
  - exact Hcorner.
  - intros. rewrite Hcorner. apply nth_overflow. lia.
Qed.
