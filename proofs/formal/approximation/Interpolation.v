(** Equation (12), repaired: the broken line through the values of f, as a signed sum of ReLUs.

    At the share q of a piece, the error is a weighted mean of the differences between f there
    and f at the two ends. For a Hoelder profile, Bernoulli's inequality bounds that mean. *)

From Coq Require Import Reals Lia Lra.
From PCNN Require Import Model BoundaryClaims Sums Continuity.
Open Scope R_scope.

Section Knots.
Context (f : R -> R) {t : nat -> R} {N : nat} (Hknots : increasing_knots N t).

Lemma knots_monotone i j : (i <= j <= N)%nat -> t i <= t j.
Proof.
  intros [Hij HjN]. induction Hij as [|j Hij IH]; [lra|].
  specialize (IH ltac:(lia)). specialize (Hknots j HjN). lra.
Qed.

Lemma interpolant_beyond_last_knot j y : (j < N)%nat -> t j <= y ->
  interpolant f t (S j) y = f (t j) + chord_slope f t j * (y - t j).
Proof.
  unfold interpolant. induction j as [|j IH]; intros Hj Hy.
  - cbn [sum]. rewrite relu_pass by lra. unfold slope_jump. ring.
  - pose proof (Hknots j ltac:(lia)). change (sum (S (S j)) ?g) with (sum (S j) g + g (S j)).
    cbv beta. rewrite <- Rplus_assoc, IH, relu_pass by (lia || lra).
    unfold slope_jump. generalize (chord_slope f t (S j)). intros. unfold chord_slope. field. lra.
Qed.

Lemma interpolant_on_piece j y : (j < N)%nat -> t j <= y <= t (S j) ->
  interpolant f t N y = f (t j) + chord_slope f t j * (y - t j).
Proof.
  intros Hj Hy. rewrite <- interpolant_beyond_last_knot by easy. unfold interpolant. f_equal.
  apply sum_pad; [easy|]. intros i Hi. pose proof (knots_monotone (S j) i ltac:(lia)).
  rewrite relu_kill; lra.
Qed.

Lemma find_piece n y : (1 <= n)%nat -> t O <= y <= t n ->
  exists j, (j < n)%nat /\ t j <= y <= t (S j).
Proof.
  induction 1 as [|n Hn IH]; intros Hy; [exists O; auto|].
  destruct (Rle_dec y (t n)); [|exists n; split; [lia | lra]].
  destruct IH as (j & Hj & H); [lra|]. exists j. auto.
Qed.

Lemma interpolation_error y : (1 <= N)%nat -> t O <= y <= t N ->
  exists j q, (j < N)%nat /\ 0 <= q <= 1 /\ y = t j + q * (t (S j) - t j) /\
    t O <= t j <= y /\ y <= t (S j) <= t N /\
    Rabs (interpolant f t N y - f y)
      <= (1 - q) * Rabs (f y - f (t j)) + q * Rabs (f (t (S j)) - f y).
Proof.
  intros HN (j & Hj & Hy)%(find_piece N y HN). pose proof (Hknots j Hj).
  pose proof (knots_monotone O j ltac:(lia)). pose proof (knots_monotone (S j) N ltac:(lia)).
  set (q := (y - t j) / (t (S j) - t j)).
  assert (Eq : y = t j + q * (t (S j) - t j)) by (unfold q; field; lra).
  assert (Hq : 0 <= q <= 1) by nra.
  exists j, q. repeat split; try easy.
  replace (interpolant f t N y - f y) with ((1 - q) * - (f y - f (t j)) + q * (f (t (S j)) - f y))
    by (rewrite (interpolant_on_piece j) by easy; unfold chord_slope, q; field; lra).
  eapply Rle_trans; [apply Rabs_triang|].
  rewrite !Rabs_mult, Rabs_Ropp, (Rabs_pos_eq q), (Rabs_pos_eq (1 - q)); lra.
Qed.

End Knots.

(** * Continuous profiles *)

Lemma uniformly_continuous_on f from to eps : 0 < eps ->
  (forall y, from <= y <= to -> continue_in f (fun u => from <= u <= to) y) ->
  exists delta, 0 < delta /\ forall u v, from <= u <= to -> from <= v <= to ->
    Rabs (v - u) < delta -> Rabs (f v - f u) < eps.
Proof.
  intros Heps Hf. set (clamp y := Rmax from (Rmin to y)).
  assert (Hclamp : forall y, from <= y <= to -> clamp y = y)
    by (intros; unfold clamp; now rewrite Rmin_right, Rmax_right).
  destruct (Rlt_le_dec to from); [exists 1; split; intros; lra|].
  destruct (continuous_in_uniformly 1 (fun _ => from) (fun _ => to) (fun x => f (clamp (x O))) eps)
    as (delta & Hdelta & H); [|easy|].
  - assert (Hrange : forall y, from <= clamp y <= to)
      by (intros; unfold clamp, Rmax, Rmin; repeat destruct Rle_dec; lra).
    intros y e He. destruct (Hf _ (Hrange (y O)) e He) as (delta & Hdelta & H).
    exists delta. split; [easy|]. intros z Hz. specialize (Hz O Nat.lt_0_1).
    destruct (Req_dec (clamp (y O)) (clamp (z O))) as [->|]; [split_Rabs; lra|].
    apply (H (clamp (z O))). split; [now split|]. cbn. unfold R_dist, clamp, Rmax, Rmin.
    destruct (Rle_dec to (z O)), (Rle_dec to (y O)); repeat destruct Rle_dec; split_Rabs; lra.
  - exists delta. split; [easy|]. intros u v Hu Hv Huv.
    rewrite <- (Hclamp u), <- (Hclamp v) by easy.
    now apply (H (fun _ => u) (fun _ => v)); intros j _.
Qed.

Lemma interpolant_converges f from to eps : 0 < eps ->
  (forall y, from <= y <= to -> continue_in f (fun u => from <= u <= to) y) ->
  exists delta, 0 < delta /\
  forall t N, increasing_knots N t -> t O = from -> t N = to ->
    (forall j, (j < N)%nat -> t (S j) - t j <= delta) ->
    forall y, from <= y <= to -> Rabs (interpolant f t N y - f y) <= eps.
Proof.
  intros Heps (delta & Hdelta & Hf)%(uniformly_continuous_on f from to eps Heps).
  exists (delta / 2). split; [lra|]. intros t N Hknots <- <- Hfine y Hy. destruct N as [|N].
  { replace y with (t O) by lra. unfold interpolant. cbn. split_Rabs; lra. }
  destruct (interpolation_error f Hknots y) as (j & q & Hj%Hfine & Hq & _ & Hl & Hr & Herror);
    [lia | easy |].
  assert (Rabs (f y - f (t j)) < eps) by (apply Hf; rewrite ?Rabs_pos_eq; lra).
  assert (Rabs (f (t (S j)) - f y) < eps) by (apply Hf; rewrite ?Rabs_pos_eq; lra).
  clear - Hq Herror H H0. nra.
Qed.

(** * Hoelder profiles *)

Lemma bernoulli u alpha : 0 < u -> 0 <= alpha <= 1 -> Rpower u alpha <= 1 - alpha + alpha * u.
Proof.
  intros Hu Halpha. unfold Rpower. rewrite <- (exp_ln u Hu) at 2. generalize (ln u). intros z.
  assert (Htangent : forall x, exp (alpha * z) * (1 + (x - alpha * z)) <= exp x).
  { intros x. replace x with (alpha * z + (x - alpha * z)) at 2 by ring. rewrite exp_plus.
    apply Rmult_le_compat_l; [apply Rlt_le, exp_pos | apply exp_ineq1_le]. }
  pose proof (Htangent 0) as H0. rewrite exp_0 in H0. specialize (Htangent z).
  apply (Rmult_le_compat_l (1 - alpha)) in H0; [|lra].
  apply (Rmult_le_compat_l alpha) in Htangent; lra.
Qed.

Lemma hoelder_constant_nonneg L alpha from to f : from < to -> hoelder L alpha from to f -> 0 <= L.
Proof.
  intros Hlt H. specialize (H from to (Rle_refl _) Hlt (Rle_refl _)).
  pose proof (Rabs_pos (f to - f from)). assert (0 < Rpower (to - from) alpha) by apply exp_pos.
  nra.
Qed.

(** The power is bounded by its tangent at the length [half]. *)
Lemma hoelder_tangent L alpha from to f half r u v : hoelder L alpha from to f ->
  0 <= L -> 0 < alpha <= 1 -> 0 < half -> from <= u <= v -> v <= to -> v - u = r * half ->
  Rabs (f v - f u) <= L * Rpower half alpha * (1 - alpha + alpha * r).
Proof.
  intros Hf HL Halpha Hhalf Hu Hv E.
  assert (0 <= L * Rpower half alpha) by (apply Rmult_le_pos, Rlt_le, exp_pos; easy).
  destruct (Req_dec u v) as [->|].
  - replace r with 0 by nra. replace (f v - f v) with 0 by ring. rewrite Rabs_R0. nra.
  - assert (0 < r) by nra. eapply Rle_trans; [apply Hf; lra|].
    rewrite E, <- Rpower_mult_distr, (Rmult_comm (Rpower r _)), <- Rmult_assoc by easy.
    apply Rmult_le_compat_l, bernoulli; lra.
Qed.

Lemma equal_knots_step from span N j :
  equal_knots from span N (S j) - equal_knots from span N j = span / INR N.
Proof. unfold equal_knots. rewrite S_INR. ring. Qed.

Lemma equal_knots_increase from span N : 0 < span -> increasing_knots N (equal_knots from span N).
Proof.
  intros Hspan j Hj. apply Rminus_gt_0_lt. rewrite equal_knots_step.
  apply Rdiv_lt_0_compat, lt_0_INR; [easy | lia].
Qed.

Lemma interpolant_rate f L alpha from span N : (1 <= N)%nat -> 0 < alpha <= 1 -> 0 < span ->
  hoelder L alpha from (from + span) f -> forall y, from <= y <= from + span ->
  Rabs (interpolant f (equal_knots from span N) N y - f y) <= L * Rpower (span / (2 * INR N)) alpha.
Proof.
  intros HN Halpha Hspan Hf y Hy. assert (0 < INR N) by now apply lt_0_INR.
  set (t := equal_knots from span N). set (half := span / (2 * INR N)).
  assert (Hhalf : 0 < half) by (apply Rdiv_lt_0_compat; lra).
  assert (HL : 0 <= L)
    by (apply (hoelder_constant_nonneg L alpha from (from + span) f); [lra | easy]).
  assert (t O = from /\ t N = from + span) as [] by (unfold t, equal_knots; cbn; split; field; lra).
  destruct (interpolation_error f (equal_knots_increase from span N Hspan) y HN)
    as (j & q & _ & Hq & Ey & Hl & Hr & Herror); fold t; [lra|]. fold t in Ey, Hl, Hr, Herror.
  assert (Estep : t (S j) - t j = 2 * half)
    by (unfold t, half; rewrite equal_knots_step; field; lra).
  rewrite Estep in Ey. set (bound := L * Rpower half alpha).
  assert (Hleft : Rabs (f y - f (t j)) <= bound * (1 - alpha + alpha * (2 * q)))
    by (apply (hoelder_tangent _ _ _ _ _ _ _ _ _ Hf); lra).
  assert (Hright : Rabs (f (t (S j)) - f y) <= bound * (1 - alpha + alpha * (2 * (1 - q))))
    by (apply (hoelder_tangent _ _ _ _ _ _ _ _ _ Hf); lra).
  apply (Rmult_le_compat_l (1 - q)) in Hleft; [|lra]. apply (Rmult_le_compat_l q) in Hright; [|lra].
  enough (0 <= bound * alpha * (2 * q - 1) ^ 2) by lra.
  apply Rmult_le_pos, pow2_ge_0. repeat apply Rmult_le_pos; try lra. apply Rlt_le, exp_pos.
Qed.

Theorem signed_sums_interpolate : eq_12_repaired.
Proof.
  split; [|split; [exact interpolant_converges | exact interpolant_rate]].
  intros f t N j y Hknots. now apply interpolant_on_piece.
Qed.
