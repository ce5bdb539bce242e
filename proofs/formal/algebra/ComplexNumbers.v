(** The modulus, powers, polar form and roots of complex numbers. *)

From Coq Require Import Reals Lra.
From Coquelicot Require Import Complex.
Open Scope R_scope.

Lemma Cmod_lower a b : Cmod b - Cmod a <= Cmod (a + b)%C.
Proof.
  pose proof (Cmod_triangle (a + b)%C (- a)%C) as H. rewrite Cmod_opp in H.
  replace (a + b + - a)%C with b in H by ring. lra.
Qed.

Lemma Cmod_le_parts z : Cmod z <= Rabs (fst z) + Rabs (snd z).
Proof.
  destruct z as [x y]. replace (x, y) with (x + Ci * y)%C at 1
    by (apply injective_projections; simpl; ring).
  eapply Rle_trans; [apply Cmod_triangle|]. rewrite Cmod_mult, !Cmod_R.
  replace (Cmod Ci) with 1; [simpl; lra|]. unfold Cmod. simpl. rewrite <- sqrt_1 at 1.
  f_equal. ring.
Qed.

Fixpoint complex_power (z : C) (n : nat) : C :=
  match n with O => RtoC 1 | S k => (z * complex_power z k)%C end.

Lemma power_of_real_multiple (t : R) u n :
  complex_power (t * u)%C n = (RtoC (t ^ n) * complex_power u n)%C.
Proof. induction n as [|n IH]; simpl; [|rewrite IH, RtoC_mult]; ring. Qed.

Definition turn (angle : R) : C := (cos angle, sin angle).

Lemma turn_plus a b : turn (a + b) = (turn a * turn b)%C.
Proof. unfold turn. rewrite cos_plus, sin_plus. apply injective_projections; simpl; ring. Qed.

Lemma turn_0 : turn 0 = 1.
Proof. unfold turn. now rewrite cos_0, sin_0. Qed.

Lemma turn_power a n : complex_power (turn a) n = turn (INR n * a).
Proof.
  induction n as [|n IH]; [simpl; now rewrite Rmult_0_l, turn_0|].
  rewrite S_INR. simpl. rewrite IH, <- turn_plus. f_equal. ring.
Qed.

Lemma polar_form z : z <> RtoC 0 -> exists a, z = (Cmod z * turn a)%C.
Proof.
  intros Hz. apply Cmod_gt_0 in Hz.
  assert (E : Cmod z ^ 2 = fst z ^ 2 + snd z ^ 2) by (apply pow2_sqrt; nra). set (r := Cmod z) in *.
  destruct z as [x y]. cbn [fst snd] in E.
  assert (Hunit : 1 - (x / r)² = (y / r)²) by (unfold Rsqr; field_simplify_eq; lra).
  assert (Hrange : -1 <= x / r <= 1) by (pose proof (Rle_0_sqr (y / r)); unfold Rsqr in *; nra).
  pose proof (cos_acos _ Hrange) as Hcos. pose proof (sin_acos _ Hrange) as Hsin.
  rewrite Hunit, sqrt_Rsqr_abs in Hsin. unfold Rabs in Hsin.
  destruct Rcase_abs; [exists (- acos (x / r)) | exists (acos (x / r))];
    unfold turn; rewrite ?cos_neg, ?sin_neg, Hcos, Hsin;
    apply injective_projections; simpl; field; lra.
Qed.

Lemma root_exists c k : c <> RtoC 0 -> exists u, complex_power u (S k) = c.
Proof.
  intros Hc. destruct (polar_form c Hc) as [a E]. apply Cmod_gt_0 in Hc.
  assert (INR (S k) <> 0) by now apply not_0_INR.
  exists (Rpower (Cmod c) (/ INR (S k)) * turn (a / INR (S k)))%C.
  rewrite power_of_real_multiple, turn_power, <- Rpower_pow by apply exp_pos.
  rewrite Rpower_mult, Rinv_l, Rpower_1 by assumption. rewrite E at 2. do 2 f_equal. now field.
Qed.
