(** Theorem 3.1.3, its exact part: a broken line in y = a . x costs one layer a knot.

    After j knots, cell 0 holds e times the sum of the first j terms, plus a constant, and the last
    cell holds rho relu (y - t j). A filter (1, c) adds the next term, and the last cell's bias
    moves the knot on. At width 2 cell 0 leaks into the last cell, by an amount of order e^2. For
    small e that only changes rho, because the sum is linear beyond t j. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Statements BoundaryClaims Sums Convolution Filters Continuity.
From PCNN Require Import Small Reachable Interpolation LinearVariables.
Import ListNotations.
Open Scope R_scope.

Definition ramps (jump t : nat -> R) (n : nat) (y : R) : R :=
  sum n (fun j => jump j * relu (y - t j)).

Lemma ramps_linear jump t n u v : (forall j, (j < n)%nat -> t j <= u /\ t j <= v) ->
  ramps jump t n u - ramps jump t n v = sum n jump * (u - v).
Proof.
  intros H. unfold ramps. rewrite <- sum_minus, <- sum_scale_r. apply sum_ext.
  intros j Hj%H. rewrite !relu_pass; lra.
Qed.

Lemma move_knot y t t' rho leak gain : t < t' -> 0 <= rho + gain ->
  (t <= y -> leak = gain * (y - t')) -> leak <= rho * (t' - t) ->
  relu (rho * relu (y - t) + leak - rho * (t' - t)) = (rho + gain) * relu (y - t').
Proof.
  intros Ht Hrho Hlinear Hsmall. destruct (Rle_dec t y) as [Hy|Hy].
  - rewrite <- (relu_scale (rho + gain)), (relu_pass (y - t)), Hlinear by lra. f_equal. ring.
  - rewrite (relu_kill (y - t)), (relu_kill (y - t')), relu_kill; lra.
Qed.

(** The share of cell 0 that the filter (0, 1) moves into the last cell. *)
Definition leak_share (d : nat) : R := if (d =? 2)%nat then 1 else 0.

Lemma convolve_pair d c h i : (i < d)%nat -> convolve d [1; c] h i = h i + c * h (behind d i 1).
Proof. intros Hi. unfold convolve. cbn [length sum nth]. rewrite behind_0 by easy. ring. Qed.

Section Layers.
Context {d s : nat} {lo hi : vector} (Hs : (2 <= s <= d)%nat).

Definition end_cells (n : nat) (first last : vector -> R) : Prop :=
  reachable d s lo hi n (fun x => ends d (first x) 0 (last x)).

Lemma end_cells_ext n F G F' G' : end_cells n F G ->
  (forall x, box d lo hi x -> F x = F' x /\ G x = G' x) -> end_cells n F' G'.
Proof. intros H E. apply (reachable_ext _ _ _ H). now intros x i [-> ->]%E _. Qed.

Lemma end_cells_layer n F G c b : end_cells n F G -> exists K,
  end_cells (S n) (fun x => F x + c * G x + K) (fun x => relu (G x + c * leak_share d * F x - b)).
Proof.
  intros H. destruct (convolve_bounded d lo hi [1; c] _ (reachable_bounded _ _ H)) as (B & _ & HB).
  exists B. eapply reachable_ext; [apply (reachable_layer Hs _ _ [1; c] (- B) B b H); cbn; lia|].
  intros x i Hx Hi. specialize (HB x i Hx Hi). cbv beta.
  destruct (Nat.eq_dec i 0) as [->|]; [|destruct (Nat.eq_dec i (d - 1)) as [->|]].
  - cbn [ends Nat.eqb]. rewrite relu_pass by (split_Rabs; lra).
    rewrite convolve_pair, behind_wrap, Nat.add_0_l, ends_last by lia. cbn [ends Nat.eqb]. ring.
  - rewrite convolve_pair, behind_le, !ends_last by lia. f_equal. unfold leak_share.
    destruct (Nat.eqb_spec d 2) as [->|]; [cbn | rewrite ends_middle by lia]; ring.
  - rewrite !ends_middle by lia. apply relu_kill. split_Rabs; lra.
Qed.

Variables (a : vector) (jump t : nat -> R) (N : nat).
Hypothesis Hknots : increasing_knots N t.

Definition after_knots (j : nat) (e rho : R) : Prop :=
  exists n K, (n <= ceil_div (d - 1) (s - 1) + j)%nat /\
    end_cells n (fun x => e * ramps jump t j (dot d a x) + K)
      (fun x => rho * relu (dot d a x - t j)).

Lemma linear_stage e : after_knots 0 e 1.
Proof.
  set (W := row_filter d (d - 1) a).
  destruct (convolve_bounded d lo hi W _ (layers_bounded d lo hi [])) as (B & _ & HB).
  destruct (@reachable_long_layer d s lo hi Hs 0 (fun x => x) 0 W (d - 1) B B (t O))
    as (n & Hn & H); [|lia | unfold W, row_filter; rewrite length_taps_of; lia |].
  { apply (reachable_ext _ _ _ reachable_input). intros. ring. }
  exists n, 0. split; [easy|]. apply (reachable_ext _ _ _ H). intros x i Hx Hi.
  specialize (HB x i Hx Hi). cbn [fold_left] in HB. unfold ends.
  destruct (i =? 0)%nat; [|destruct (Nat.eqb_spec i (d - 1)) as [->|]].
  - cbn. rewrite relu_kill; split_Rabs; lra.
  - unfold W. rewrite convolve_row_filter by easy. ring.
  - apply relu_kill. split_Rabs; lra.
Qed.

Lemma knot_layer j e rho : (j < N)%nat -> 0 < rho -> after_knots j e rho ->
  let mu := e * jump j / rho * leak_share d * e in
  0 <= rho + mu * sum j jump ->
  (forall x, box d lo hi x ->
     mu * (ramps jump t j (dot d a x) - ramps jump t j (t (S j))) <= rho * (t (S j) - t j)) ->
  after_knots (S j) e (rho + mu * sum j jump).
Proof.
  intros Hj Hrho (n & K & Hn & H) mu Hpositive Hsmall. set (c := e * jump j / rho) in mu.
  destruct (end_cells_layer _ _ _ c
    (rho * (t (S j) - t j) + c * leak_share d * (e * ramps jump t j (t (S j)) + K)) H) as (K' & H').
  exists (S n), (K + K'). split; [lia|]. apply (end_cells_ext _ _ _ _ _ H'). intros x Hx. split.
  - unfold ramps, c. cbn [sum]. field. lra.
  - pose proof (Hknots j Hj) as Hnext. specialize (Hsmall x Hx).
    erewrite <- (move_knot _ _ _ _ _ _ Hnext Hpositive); [| |exact Hsmall].
    + f_equal. unfold mu. ring.
    + intros Hy. rewrite ramps_linear; [ring|]. intros i Hi.
      pose proof (knots_monotone Hknots i j ltac:(lia)). lra.
Qed.

Lemma ramps_bounded j v :
  exists B, forall x, box d lo hi x -> Rabs (ramps jump t j (dot d a x) - v) <= B.
Proof.
  destruct (continuous_in_bounded d lo hi (fun x => ramps jump t j (dot d a x) - v)) as (B & _ & H);
    [|now exists B].
  apply continuous_in_minus, continuous_in_const.
  apply (continuous_in_sum d j (fun i x => jump i * relu (dot d a x - t i))). intros i _.
  auto using continuous_in_mult, continuous_in_relu, continuous_in_minus, continuous_in_dot,
    continuous_in_const.
Qed.

Lemma all_knots j : (j <= N)%nat ->
  exists least, 0 < least /\ for_small (fun e => exists rho, least <= rho /\ after_knots j e rho).
Proof.
  induction j as [|j IH]; intros Hj.
  { exists 1. split; [lra|]. exists 1. split; [lra|]. exists 1. split; [lra | apply linear_stage]. }
  destruct IH as (least & Hleast & IH); [lia|]. exists (least / 2). split; [lra|].
  destruct (ramps_bounded j (ramps jump t j (t (S j)))) as (B & HB).
  pose proof (Hknots j Hj) as Hnext. set (size := Rabs (jump j * leak_share d) / least).
  pose proof (for_small_times (size * Rabs (sum j jump)) (least / 2) ltac:(lra)) as Hgain.
  pose proof (for_small_times (size * B) (least * (t (S j) - t j)) ltac:(nra)) as Hleak.
  apply (for_small_imp _ _ (for_small_and IH (for_small_and Hgain Hleak))). clear IH Hgain Hleak.
  intros e He ((rho & Hrho & Hstate) & Hgain & Hleak).
  set (mu := e * jump j / rho * leak_share d * e).
  assert (Hmu : forall z bound, Rabs z <= bound -> Rabs (mu * z) <= e * size * bound).
  { intros z bound Hz. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos.
    assert (0 < / rho <= / least)
      by (split; [apply Rinv_0_lt_compat | apply Rinv_le_contravar]; lra).
    replace mu with (jump j * leak_share d * (e * (e * / rho))) by (unfold mu, Rdiv; ring).
    replace (e * size) with (Rabs (jump j * leak_share d) * (e * / least)) by (unfold size; lra).
    assert (0 <= e * / rho <= / least) by (clear - H He; nra).
    rewrite Rabs_mult. apply Rmult_le_compat_l; [apply Rabs_pos|].
    rewrite Rabs_pos_eq; [apply Rmult_le_compat_l | apply Rmult_le_pos]; lra. }
  assert (least / 2 <= rho + mu * sum j jump).
  { specialize (Hmu (sum j jump) _ (Rle_refl _)). pose proof (Rle_abs (- (mu * sum j jump))) as H.
    rewrite Rabs_Ropp in H. lra. }
  exists (rho + mu * sum j jump). split; [easy|]. apply knot_layer; fold mu; try (easy || lra).
  intros x Hx%HB%Hmu. eapply Rle_trans; [apply Rle_abs|].
  apply (Rmult_le_compat_r (t (S j) - t j)) in Hrho; lra.
Qed.

Lemma ramps_network start : (forall x, box d lo hi x -> dot d a x <= t N) ->
  exists n, periodic_cnn d s n /\ (depth n <= ceil_div (d - 1) (s - 1) + N + 1)%nat /\
    forall x, box d lo hi x -> output d n x = start + ramps jump t N (dot d a x).
Proof.
  intros Hlast. destruct (all_knots N (le_n N))
    as (_ & _ & (e & He & rho & _ & n & K & Hn & H)%for_small_witness).
  destruct (reachable_output Hs _ _ (/ e) (start - K / e) H) as (net & Hclass & Hdepth & E).
  { intros x Hx%Hlast. rewrite ends_last, relu_kill by (lia || lra). ring. }
  exists net. split; [easy|]. split; [lia|]. intros x Hx. rewrite E by easy. cbn [ends Nat.eqb].
  field. lra.
Qed.

End Layers.

(** One more knot, beyond the box, empties the last cell. *)
Theorem broken_lines_are_networks : broken_lines.
Proof.
  intros d s a lo hi N start jump knot Hs Hknots.
  destruct (continuous_in_bounded d lo hi _ (continuous_in_dot d a)) as (B & HB & Hbound).
  set (t j := if (j <? N)%nat then knot j else B + Rabs (knot (N - 1)%nat)).
  destruct (@ramps_network d s lo hi Hs a jump t N) with (start := start)
    as (n & Hclass & Hdepth & E).
  - intros j Hj. unfold t. destruct (Nat.ltb_spec j N), (Nat.ltb_spec (S j) N); auto; try lia.
    replace (N - 1)%nat with j by lia. split_Rabs; lra.
  - intros x Hx%Hbound. unfold t. rewrite Nat.ltb_irrefl. split_Rabs; lra.
  - exists n. split; [easy|]. split; [easy|]. intros x Hx. rewrite E by easy. f_equal.
    apply sum_ext. intros j Hj%Nat.ltb_lt. unfold t. now rewrite Hj.
Qed.

Theorem hoelder_ridges_on_sets : hoelder_rate_on_sets.
Proof.
  intros d s a phi domain N L alpha from span Hs HN Halpha Hspan.
  intros (lo & hi & Hbox) Hrange Hphi. set (t := equal_knots from span N).
  destruct (broken_lines_are_networks d s a lo hi N (phi (t O)) (slope_jump phi t) t Hs)
    as (n & Hclass & Hdepth & E).
  { intros j Hj. apply equal_knots_increase; [easy | lia]. }
  exists n. split; [easy|]. split; [easy|]. intros x Hx. rewrite E by auto.
  apply interpolant_rate; auto.
Qed.

Theorem ridge_theorem : theorem_3_1_3.
Proof.
  exact (conj ridges_are_approximable (conj broken_lines_are_networks hoelder_ridges_on_sets)).
Qed.

Theorem hoelder_ridges : hoelder_rate.
Proof.
  intros d s a phi lo hi N L alpha from span Hs HN Halpha Hspan.
  apply hoelder_ridges_on_sets; try easy. now exists lo, hi.
Qed.
