(** Equation (12) is false. An unsigned sum of ReLUs is convex, and sin^2 (pi y / 2) takes the
    values 0, 1, 0, 1 at equal steps, so it bends both ways. *)

From Coq Require Import Reals Lra.
From PCNN Require Import Model BoundaryClaims Sums.
Open Scope R_scope.

Lemma unsigned_sum_convex N w b u y v : u + v = 2 * y ->
  let g y := sum N (fun j => relu (w j * y - b j)) in 2 * g y <= g u + g v.
Proof.
  intros E g. unfold g. rewrite <- sum_scale, <- sum_plus. apply sum_le. intros j _.
  replace v with (2 * y - u) by lra. unfold relu, Rmax. repeat destruct Rle_dec; lra.
Qed.

Definition wave (y : R) : R := sin (PI * y / 2) ^ 2.

Lemma wave_as_cosine y : wave y = (1 - cos (PI * y)) / 2.
Proof.
  replace (PI * y) with (2 * (PI * y / 2)) by field. rewrite cos_2a_sin. unfold wave. field.
Qed.

Lemma wave_is_hoelder from to : hoelder (PI / 2) 1 from to wave.
Proof.
  intros u v _ Huv _. rewrite Rpower_1, !wave_as_cosine by lra.
  assert (Hlt : PI * u < PI * v) by (apply Rmult_lt_compat_l; [exact PI_RGT_0 | easy]).
  destruct (MVT_cor2 cos (fun t => - sin t) _ _ Hlt) as (c & E & _);
    [intros; apply derivable_pt_lim_cos|].
  pose proof (SIN_bound c). apply Rabs_le. nra.
Qed.

Lemma wave_values : wave 0 = 0 /\ wave 1 = 1 /\ wave 2 = 0 /\ wave 3 = 1.
Proof.
  rewrite !wave_as_cosine. replace (PI * 3) with (2 * PI + PI) by ring.
  rewrite Rmult_0_r, Rmult_1_r, (Rmult_comm PI), neg_cos, cos_0, cos_PI, cos_2PI. lra.
Qed.

Theorem unsigned_sums_miss_the_wave : ~ eq_12.
Proof.
  intros H. destruct (H wave (PI / 2) 1 ltac:(lra) wave_is_hoelder 0 3 (1 / 2))
    as (N & w & b & factor & Hclose); [lra|]. clear H.
  pose proof (unsigned_sum_convex N w b 0 1 2 ltac:(lra)) as Hfirst.
  pose proof (unsigned_sum_convex N w b 1 2 3 ltac:(lra)) as Hsecond. cbv zeta beta in *.
  destruct (Rabs_def2 _ _ (Hclose 0 ltac:(lra))), (Rabs_def2 _ _ (Hclose 1 ltac:(lra))),
    (Rabs_def2 _ _ (Hclose 2 ltac:(lra))), (Rabs_def2 _ _ (Hclose 3 ltac:(lra))).
  pose proof wave_values. destruct (Rle_dec 0 factor).
  - apply (Rmult_le_compat_l factor) in Hfirst; lra.
  - apply (Rmult_le_compat_l (- factor)) in Hsecond; lra.
Qed.
