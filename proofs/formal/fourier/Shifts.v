(** A shift by tau multiplies coefficient k by exp(2 pi i k.tau). With duality, this tells which
    functions have their frequencies in a subgroup, and gives the coefficients of a ridge
    function. *)

From Coq Require Import Reals Lia Lra Classical.
From Coquelicot Require Import Complex.
From PCNN Require Import Model FourierModel FourierClaims.
From PCNN Require Import Continuity Integral Lattices Torus Coefficients Parseval.
Open Scope R_scope.

Definition shifted (f : vector -> C) (tau x : vector) : C := f (fun i => x i + tau i).

Section Shift.
  Variables (d : nat) (f : vector -> C).
  Hypothesis Hf : continuous_complex d f.
  Hypothesis Hperiodic : periodic f.

  Lemma shifted_continuous tau : continuous_complex d (shifted f tau).
  Proof.
    destruct Hf as [HRe HIm].
    split; [apply (continuous_in_compose d d _ _ HRe) | apply (continuous_in_compose d d _ _ HIm)];
      intros; continuous.
  Qed.

  Lemma shifted_periodic tau : periodic (shifted f tau).
  Proof.
    intros k x. unfold shifted. rewrite <- (Hperiodic k (fun i => x i + tau i)).
    f_equal. apply FunctionalExtensionality.functional_extensionality. intros. ring.
  Qed.

  Lemma coefficient_shifted tau k :
    coefficient d (shifted f tau) k = (wave d k tau * coefficient d f k)%C.
  Proof.
    set (g x := ((wave d k tau * f x + RtoC 0) * Cconj (wave d k x))%C).
    transitivity (complex_integral d (shifted g tau)); [|transitivity (complex_integral d g)].
    - apply complex_integral_ext. intros x _. unfold shifted, g, wave, ridge.
      rewrite phase_shift, !turn_conj.
      replace (- phase d k x) with (phase d k tau + - (phase d k x + phase d k tau)) by ring.
      rewrite turn_plus. ring.
    - assert (continuous_complex d g) as [HRe HIm] by (unfold g; continuous).
      apply injective_projections;
        [apply (integral_shift d tau _ HRe) | apply (integral_shift d tau _ HIm)];
        intros l x; unfold g; now rewrite Hperiodic, wave_periodic.
    - change (coefficient d (fun x => (wave d k tau * f x + RtoC 0)%C) k =
        (wave d k tau * coefficient d f k)%C).
      rewrite coefficient_linear, coefficient_zero by continuous. ring.
  Qed.

  Lemma periods_give_frequencies L : subgroup d L ->
    (forall tau, period d L tau -> fixed_by tau f) -> frequencies_in d L f.
  Proof.
    intros HL Hfixed k Hk Hout.
    destruct (separating_period d L k HL Hk Hout) as (tau & Htau & Hmoves).
    apply NNPP. intros Hne. apply Hmoves, turn_is_1. change (wave d k tau = RtoC 1).
    pose proof (coefficient_shifted tau k) as E.
    rewrite (coefficient_ext d _ f) in E by (intros; now apply Hfixed).
    transitivity (wave d k tau * coefficient d f k / coefficient d f k)%C; [|rewrite <- E];
      now field.
  Qed.

  Lemma frequencies_give_periods L tau : frequencies_in d L f -> period d L tau -> fixed_by tau f.
  Proof.
    intros Hfrequencies Htau x. pose proof (shifted_continuous tau).
    set (g y := (shifted f tau y - f y)%C).
    enough (E : g x = RtoC 0)
      by (transitivity (g x + f x)%C; [unfold g, shifted | rewrite E]; ring).
    destruct (periodic_values d g x) as (y & Hy & ->).
    { intros k y. unfold g. now rewrite shifted_periodic, Hperiodic. }
    apply (coefficients_determine d g); [unfold g; continuous | | exact Hy]. intros k Hk.
    unfold g. rewrite coefficient_minus, coefficient_shifted by assumption.
    destruct (classic (L k)) as [Hin%Htau%turn_is_1|Hout].
    - unfold wave, ridge. rewrite Hin. ring.
    - rewrite Hfrequencies by assumption. ring.
  Qed.
End Shift.

Theorem periods_tell_frequencies : shift_criterion.
Proof.
  intros d L f HL Hf Hperiodic. split.
  - intros H tau. now apply frequencies_give_periods.
  - now apply periods_give_frequencies.
Qed.

(** * Ridge functions *)

Lemma on_circle_demodulated phi m : on_circle phi ->
  on_circle (fun t => (phi t * Cconj (turn (IZR m * t)))%C).
Proof.
  intros (HRe & HIm & Hperiodic). split; [|split].
  - apply continuity_minus; apply continuity_mult; try assumption; cbn; reg.
  - apply continuity_plus; apply continuity_mult; try assumption; cbn; reg.
  - intros t. rewrite Hperiodic, Rmult_plus_distr_l, Rmult_1_r, (integer_shift turn turn_periodic);
      [reflexivity | now exists m].
Qed.

Lemma complex_integral_ridge d phi u : on_circle phi -> in_Zd d u -> u <> origin ->
  complex_integral d (ridge d phi u) = complex_integral 1 (fun x => phi (x O)).
Proof.
  intros (HRe & HIm & Hperiodic) Hu Hne.
  pose proof (frequencies_differ d u origin Hu (fun _ _ => eq_refl) Hne) as Hentry.
  unfold complex_integral, ridge. f_equal.
  - etransitivity; [|apply (integral_ridge _ HRe (fun t => f_equal Re (Hperiodic t)) d u Hentry 0)].
    apply integral_ext. intros. now rewrite Rplus_0_r.
  - etransitivity; [|apply (integral_ridge _ HIm (fun t => f_equal Im (Hperiodic t)) d u Hentry 0)].
    apply integral_ext. intros. now rewrite Rplus_0_r.
Qed.

Lemma ridge_coefficient d phi u m : on_circle phi -> in_Zd d u -> u <> origin ->
  coefficient d (ridge d phi u) (times m u) = circle_coefficient phi m.
Proof.
  intros Hphi Hu Hne.
  etransitivity; [|exact (complex_integral_ridge d _ u (on_circle_demodulated phi m Hphi) Hu Hne)].
  apply complex_integral_ext. intros x _. unfold wave, ridge. now rewrite phase_times.
Qed.

Lemma ridge_frequencies d phi u : on_circle phi -> in_Zd d u ->
  frequencies_in d (multiples u) (ridge d phi u).
Proof.
  intros Hphi Hu. apply periods_give_frequencies.
  - continuous.
  - apply ridge_periodic, Hphi.
  - now apply multiples_subgroup.
  - intros tau Htau. apply ridge_fixed; [apply Hphi|]. apply Htau. exists 1%Z. now rewrite times_1.
Qed.

Theorem ridge_spectrum : lemma_3_2_2_repaired.
Proof.
  intros d u phi Hphi Hu Hne. split; [continuous|]. split; [apply ridge_periodic, Hphi|].
  split; [intros m; now apply ridge_coefficient | now apply ridge_frequencies].
Qed.
