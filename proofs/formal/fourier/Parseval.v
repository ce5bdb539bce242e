(** Parseval's identity, from Bessel's inequality and completeness, and the distance to H_L. *)

From Coq Require Import Reals List Lra Classical.
From Coquelicot Require Import Complex.
From PCNN Require Import Model FourierModel FourierClaims.
From PCNN Require Import Integral Lattices Totals Coefficients ClosedSpan.
Import ListNotations.
Open Scope R_scope.

Section Parseval.
  Variables (d : nat) (f : vector -> C).
  Hypothesis Hf : continuous_complex d f.

  Lemma energy_sums_to_norm : sums_to (in_Zd d) (energy d f) (squared_norm d f).
  Proof.
    apply sums_to_intro; [now apply bessel|]. intros eps Heps.
    destruct (proj2 (waves_are_complete d f Hf) eps Heps) as (p & Hp & Hclose).
    destruct (trigonometric_finite d _ p Hp) as (K & HK & HpK). exists K. split; [exact HK|].
    pose proof (fourier_sum_is_best d f Hf K p HK HpK) as H.
    rewrite fourier_sum_error in H by assumption. lra.
  Qed.

  Lemma larger_sum_is_closer core K : NoDup core -> finite_subset (in_Zd d) K -> incl core K ->
    squared_error d f (fourier_sum d f K) <= squared_norm d f - total (energy d f) core.
  Proof.
    intros Hcore HK Hincl. rewrite fourier_sum_error by assumption.
    pose proof (total_incl (energy d f) (fun k => abs2_nonneg _) core K Hcore Hincl). lra.
  Qed.

  Lemma fourier_series_converges eps : 0 < eps ->
    for_large_subsets (in_Zd d) (fun K => squared_error d f (fourier_sum d f K) < eps).
  Proof.
    intros Heps. destruct (sums_to_close _ _ _ eps energy_sums_to_norm Heps) as (core & Hcore & H).
    exists core. split; [exact Hcore|]. intros K HK Hincl.
    pose proof (larger_sum_is_closer core K (proj1 Hcore) HK Hincl). lra.
  Qed.

  Lemma coefficients_determine : (forall k, in_Zd d k -> coefficient d f k = RtoC 0) ->
    forall x, unit_cube d x -> f x = RtoC 0.
  Proof.
    intros Hzero x Hx. apply NNPP. intros Hfx%abs2_positive.
    apply (integral_positive d (fun x => abs2 (f x))) in Hfx;
      [|continuous | intros; apply abs2_nonneg | exact Hx].
    apply (sums_to_positive _ _ _ energy_sums_to_norm) in Hfx as (k & Hk & Hpositive).
    now apply abs2_positive in Hpositive; auto.
  Qed.

  Lemma frequencies_give_in_H L : frequencies_in d L f -> in_H d L f.
  Proof.
    intros H. split; [exact Hf|]. intros eps (K & HK & Hclose)%fourier_series_converges.
    exists (fourier_sum d f K). split; [|apply Hclose; [exact HK | apply incl_refl]].
    apply wave_sum_trigonometric. intros k Hk%HK. destruct (classic (L k)); auto.
  Qed.
End Parseval.

Theorem parseval_identity : parseval.
Proof. split; [now apply energy_sums_to_norm | now apply fourier_series_converges]. Qed.

Section Projection.
  Variables (d : nat) (L : frequency -> Prop).
  Hypothesis HL : subgroup d L.

  Definition outside (k : frequency) : Prop := in_Zd d k /\ ~ L k.

  Lemma outside_energy_le f g K : continuous_complex d f -> continuous_complex d g ->
    frequencies_in d L g -> finite_subset outside K -> total (energy d f) K <= squared_error d f g.
  Proof.
    intros Hf Hg Hfrequencies HK.
    replace (total (energy d f) K) with (total (energy d (fun x => (f x - g x)%C)) K).
    { apply bessel; [continuous|]. revert HK. apply finite_subset_weaken. now intros k []. }
    induction K as [|k K IH]; [reflexivity|].
    apply finite_subset_cons in HK as ([Hk Hout] & _ & HK).
    rewrite !total_cons, (IH HK). unfold energy at 1 3.
    rewrite coefficient_minus, (Hfrequencies k) by assumption. do 2 f_equal. ring.
  Qed.

  Lemma in_H_gives_frequencies g : in_H d L g -> frequencies_in d L g.
  Proof.
    intros [Hg Hspan] k Hk Hout. apply NNPP. intros (p & Hp & Hclose)%abs2_positive%Hspan.
    enough (H : total (energy d g) [k] <= squared_error d g p)
      by (unfold total, energy in H; cbn [fold_right] in H; lra).
    apply outside_energy_le; [exact Hg | now apply (trigonometric_continuous d L) | |].
    - apply trigonometric_frequencies; [apply HL | exact Hp].
    - now apply finite_subset_single.
  Qed.

  Variable f : vector -> C.
  Hypothesis Hf : continuous_complex d f.

  Lemma outside_energy_exists : exists bound, sums_to outside (energy d f) bound.
  Proof.
    apply (bounded_series _ _ (squared_norm d f)). intros K HK. apply (bessel d f Hf).
    revert HK. apply finite_subset_weaken. now intros k [].
  Qed.

  Variable bound : R.
  Hypothesis Hbound : sums_to outside (energy d f) bound.

  Lemma outside_energy_is_lower_bound g : in_H d L g -> bound <= squared_error d f g.
  Proof.
    intros Hg. apply (sums_to_least _ _ _ _ Hbound). intros K.
    apply outside_energy_le; [exact Hf | apply Hg | now apply in_H_gives_frequencies].
  Qed.

  Lemma fourier_sum_in_H K : finite_subset L K -> in_H d L (fourier_sum d f K).
  Proof. intros [_ HK]. apply trigonometric_in_H, wave_sum_trigonometric. auto. Qed.

  Lemma projection_attains eps : 0 < eps ->
    for_large_subsets L (fun K => bound <= squared_error d f (fourier_sum d f K) < bound + eps).
  Proof.
    intros Heps.
    destruct (sums_to_close _ _ _ eps (energy_sums_to_norm d f Hf) Heps) as (all & Hall & H).
    destruct (total_partition (energy d f) _ L all Hall) as (core & rest & Hcore & Hrest & E).
    assert (total (energy d f) rest <= bound).
    { apply (sums_to_upper _ _ _ _ Hbound). revert Hrest. apply finite_subset_weaken.
      now intros k [?%Hall ?]. }
    exists core. split; [revert Hcore; apply finite_subset_weaken; now intros k []|].
    intros K HK Hincl. split; [now apply outside_energy_is_lower_bound, fourier_sum_in_H|].
    apply (finite_subset_weaken _ _ _ (subgroup_in_Zd d L HL)) in HK.
    pose proof (larger_sum_is_closer d f Hf core K (proj1 Hcore) HK Hincl). lra.
  Qed.

  Lemma outside_energy_is_distance : squared_distance_to_H d L f bound.
  Proof.
    split; [exact outside_energy_is_lower_bound|]. intros eps (K & HK & H)%projection_attains.
    exists (fourier_sum d f K). split; [now apply fourier_sum_in_H | apply (H K HK), incl_refl].
  Qed.
End Projection.

Theorem projection_is_nearest : projection_bound.
Proof.
  intros d L f HL Hf. destruct (outside_energy_exists d L f Hf) as [bound Hbound].
  exists bound. split; [exact Hbound|].
  split; [now apply outside_energy_is_lower_bound | now apply projection_attains].
Qed.
