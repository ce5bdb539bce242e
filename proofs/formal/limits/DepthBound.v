(** Theorem F. On an interval where its input is affine, a layer has at most d kinks, so it is
    affine on a part of relative length 1/(d+1). No affine function follows x^2 closely. *)

From Coq Require Import Reals List Lia Lra Classical.
From PCNN Require Import Model Statements LimitClaims Sums Convolution Folding.
Open Scope R_scope.

(** n points cannot spoil n + 1 slots, if each spoils one at most. *)
Lemma free_slot n : forall spoils : nat -> nat -> Prop,
  (forall i k k', spoils i k -> spoils i k' -> k = k') ->
  exists k, (k <= n)%nat /\ forall i, (i < n)%nat -> ~ spoils i k.
Proof.
  induction n as [|n IH]; intros spoils Hone; [exists O; split; lia|].
  assert (exists p, forall k, spoils n k -> k = p) as [p Hp].
  { destruct (classic (exists p, spoils n p)) as [[p Hp]|H]; [exists p; eauto|].
    exists O. intros k Hk. elim H. now exists k. }
  set (skip k := if (k <? p)%nat then k else S k).
  assert (Hskip : forall k, (k < p /\ skip k = k \/ p <= k /\ skip k = S k)%nat)
    by (intros k; unfold skip; destruct (Nat.ltb_spec k p); lia).
  destruct (IH (fun i k => spoils i (skip k))) as (k & Hk & Hfree).
  { intros i k k' H H'. pose proof (Hone _ _ _ H H'). pose proof (Hskip k).
    pose proof (Hskip k'). lia. }
  exists (skip k). specialize (Hskip k). split; [lia|]. intros i Hi H.
  destruct (Nat.eq_dec i n) as [->|]; [apply Hp in H; lia | apply (Hfree i); [lia|exact H]].
Qed.

Lemma gap_between n (point : nat -> R) a h : 0 < h ->
  exists b, a <= b /\ b + h <= a + INR (n + 1) * h /\
    forall i, (i < n)%nat -> point i <= b \/ b + h <= point i.
Proof.
  intros Hh.
  destruct (free_slot n (fun i k => a + INR k * h < point i < a + INR (S k) * h))
    as (k & Hk & Hfree).
  { intros i k k' H H'. enough (k < S k' /\ k' < S k)%nat by lia. split; apply INR_lt; nra. }
  exists (a + INR k * h). apply le_INR in Hk. pose proof (pos_INR k). rewrite plus_INR. simpl.
  repeat split; [nra..|]. intros i Hi. apply Hfree in Hi. rewrite S_INR in Hi. lra.
Qed.

Lemma relu_between_kinks p q b h t : - p / q <= b \/ b + h <= - p / q -> 0 < h -> b <= t <= b + h ->
  relu (p + t * q) = (if Rle_dec 0 (p + (b + h / 2) * q) then 1 else 0) * (p + t * q).
Proof.
  intros Hkink Hh Ht. pose proof (relu_cases (p + t * q)) as Hrelu.
  destruct (Req_dec q 0) as [->|Hq]; [destruct Rle_dec; lra|].
  assert (p = - (- p / q) * q) by now field. generalize dependent (- p / q). intros r Hkink ->.
  destruct Rle_dec; [rewrite relu_pass | rewrite relu_kill]; try lra; clear Hrelu;
    destruct Hkink, (Rlt_dec 0 q); nra.
Qed.

Definition affine_on (d : nat) (a h : R) (path : R -> vector) : Prop :=
  exists p q : vector, forall t i, a <= t <= a + h -> (i < d)%nat -> path t i = p i + t * q i.

Lemma layer_has_long_piece d l path a h : 0 < h -> affine_on d a (INR (d + 1) * h) path ->
  exists b, a <= b /\ b + h <= a + INR (d + 1) * h /\ affine_on d b h (fun t => step d (path t) l).
Proof.
  intros Hh (p & q & E). set (p' i := convolve d (fst l) p i - snd l i).
  set (q' := convolve d (fst l) q).
  destruct (gap_between d (fun i => - p' i / q' i) a h Hh) as (b & Hab & Hbh & Hgap).
  exists b. split; [exact Hab|]. split; [exact Hbh|].
  set (active i := if Rle_dec 0 (p' i + (b + h / 2) * q' i) then 1 else 0).
  exists (fun i => active i * p' i), (fun i => active i * q' i). intros t i Ht Hi.
  transitivity (relu (p' i + t * q' i)).
  - unfold step, p', q'. f_equal.
    rewrite (convolve_ext d _ _ (fun j => p j + t * q j)), convolve_plus, convolve_scale;
      [ring | lia | intros; apply E; [lra|assumption]].
  - rewrite (relu_between_kinks _ _ b h) by auto. fold (active i). ring.
Qed.

Lemma cells_at_least_one d : 1 <= INR (d + 1).
Proof. apply (le_INR 1). lia. Qed.

Lemma layers_have_long_piece d h ls : 0 < h -> forall path a,
  affine_on d a (INR (d + 1) ^ length ls * h) path ->
  exists b, a <= b /\ b + h <= a + INR (d + 1) ^ length ls * h /\
    affine_on d b h (fun t => fold_left (step d) ls (path t)).
Proof.
  intros Hh. induction ls as [|l ls IH]; intros path a H; cbn [length pow] in *.
  - exists a. rewrite Rmult_1_l in *. repeat split; [lra..|exact H].
  - rewrite Rmult_assoc in *. pose proof (pow_R1_Rle _ (length ls) (cells_at_least_one d)).
    apply (layer_has_long_piece d l) in H as (b & ? & ? & H); [|nra].
    apply IH in H as (c & ? & ? & H). exists c. repeat split; [lra..|exact H].
Qed.

Lemma line_misses_square p q b h : 0 < h ->
  exists t, b <= t <= b + h /\ h ^ 2 / 8 <= Rabs (p + t * q - t ^ 2).
Proof.
  intros Hh. apply NNPP. intros Hnone.
  assert (H : forall t, b <= t <= b + h -> - (h ^ 2 / 8) < p + t * q - t ^ 2 < h ^ 2 / 8).
  { intros t Ht. apply and_comm, Rabs_def2, Rnot_le_lt. intros ?. apply Hnone. now exists t. }
  pose proof (H b ltac:(lra)). pose proof (H (b + h / 2) ltac:(lra)).
  pose proof (H (b + h) ltac:(lra)).
  lra.
Qed.

Theorem error_at_given_depth : depth_lower_bound.
Proof.
  intros d n Hd. pose proof (pow_R1_Rle _ (depth n) (cells_at_least_one d)) as Hpieces.
  set (h := / INR (d + 1) ^ depth n). assert (Hh : 0 < h) by (apply Rinv_0_lt_compat; lra).
  destruct (layers_have_long_piece d h (fst n) Hh (fun t _ => t) 0) as (b & Hb & Hend & p & q & E).
  { exists (fun _ => 0), (fun _ => 1). intros. ring. }
  fold (depth n) in Hend. unfold h at 2 in Hend. rewrite Rinv_r in Hend by lra.
  destruct (line_misses_square (dot d (snd n) p) (dot d (snd n) q) b h Hh) as (t & Ht & Hmiss).
  exists (fun _ => t). split; [intros i _; lra|].
  unfold output. rewrite (dot_ext _ _ _ _ (fun i => E t i Ht)), dot_plus, dot_scale.
  eapply Rle_trans; [right|exact Hmiss]. rewrite Nat.mul_comm, pow_mult. unfold h. field. lra.
Qed.

(** * The order of the depth *)

Lemma ln_monotone x y : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros Hx [Hlt | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_at_least_one x : 3 <= x -> 1 <= ln x.
Proof.
  intros H. rewrite <- (ln_exp 1). apply ln_monotone; [apply exp_pos|]. pose proof exp_le_3. lra.
Qed.

Lemma natural_below x : 0 <= x -> exists m, INR m <= x < INR m + 1.
Proof.
  intros Hx. destruct (base_Int_part x). exists (Z.to_nat (Int_part x)).
  assert (-1 < Int_part x)%Z by (apply lt_IZR; lra). rewrite INR_IZR_INZ, Z2Nat.id by lia. lra.
Qed.

Lemma depth_needed d n N : (1 <= d)%nat -> 64 <= N -> error_at_most d n (fun x => x O ^ 2) (/ N) ->
  ln N <= 4 * ln (INR (d + 1)) * INR (depth n).
Proof.
  intros Hd HN Herror. destruct (error_at_given_depth d n Hd) as (x & Hx & Hbound).
  apply Herror in Hx. pose proof (cells_at_least_one d) as Hone.
  pose proof (pow_R1_Rle _ (2 * depth n) Hone).
  assert (Hle : N <= 8 * INR (d + 1) ^ (2 * depth n)).
  { apply Rnot_lt_le. intros Hlt. apply Rinv_lt_contravar in Hlt; [lra|nra]. }
  apply ln_monotone in Hle; [|lra].
  rewrite ln_mult, ln_pow, mult_INR in Hle by lra. simpl INR in Hle.
  assert (H64 : ln (8 * 8) <= ln N) by (apply ln_monotone; lra). rewrite ln_mult in H64; lra.
Qed.

Lemma stages_needed N : 64 <= N -> exists m, INR m <= ln N /\ (1 / 4) ^ (m + 1) <= / N.
Proof.
  intros HN. pose proof (ln_at_least_one N ltac:(lra)). pose proof (ln_at_least_one 4 ltac:(lra)).
  destruct (natural_below (ln N)) as (m & Hm); [lra|]. exists m. split; [lra|].
  left. apply ln_lt_inv; [apply pow_lt | apply Rinv_0_lt_compat |]; try lra.
  replace (1 / 4) with (/ 4) by lra. rewrite ln_pow, !ln_Rinv, plus_INR by lra. simpl. nra.
Qed.

Theorem logarithmic_depth : depth_is_logarithmic.
Proof.
  intros d s Hd Hs. set (r := if (2 * s + 2 <=? d)%nat then ceil_div (d - 1) s else O).
  assert (1 <= ln (INR (d + 1)))
    by (apply ln_at_least_one; apply le_INR in Hd; rewrite plus_INR; simpl in *; lra).
  exists (/ (4 * ln (INR (d + 1)))), (1 + INR (2 + r)). split; [apply Rinv_0_lt_compat; lra|].
  intros eps Heps. assert (E : eps = / (1 / eps)) by (field; lra).
  assert (HN : 64 <= 1 / eps) by (assert (1 / eps * eps = 1) by (field; lra); nra).
  generalize dependent (1 / eps). intros N -> HN. split.
  - intros n Hn. apply depth_needed in Hn; [|lia|exact HN].
    apply (Rmult_le_reg_l (4 * ln (INR (d + 1)))); [lra|]. rewrite <- Rmult_assoc, Rinv_r; lra.
  - destruct (stages_needed N HN) as (m & Hm & Hsmall).
    destruct (exact_folding d s m Hd Hs) as (n & Hn & Hdepth & Herror & _). fold r in Hdepth.
    exists n. split; [exact Hn|]. split; [intros x Hx; apply Herror in Hx; lra|].
    rewrite Hdepth, plus_INR, mult_INR. change (INR 1) with 1.
    pose proof (pos_INR (2 + r)). pose proof (ln_at_least_one N ltac:(lra)). nra.
Qed.

Theorem depth_order : theorem_F.
Proof. exact (conj error_at_given_depth logarithmic_depth). Qed.
