(** What is true of lattices: features with frequencies in L keep every function of them in H_L, and
    so at a known distance from a ridge function. Raw inputs are not such features. *)

From Coq Require Import Reals List Lia Lra Classical.
From Coquelicot Require Import Hierarchy RInt RInt_analysis Derive AutoDerive Complex.
From PCNN Require Import Model Statements FourierModel FourierClaims Sums Continuity LinearAlgebra.
From PCNN Require Import Integral Lattices Totals Coefficients.
From PCNN Require Import StoneWeierstrass ClosedSpan Parseval Shifts.
Open Scope R_scope.

Theorem multiples_of_a_member : lemma_3_2_3.
Proof.
  intros d L u HL. split; [intros H; now rewrite <- times_1 | intros; now apply (subgroup_times d)].
Qed.

(** * Raw inputs *)

Lemma coordinate_not_trigonometric d K p i : (i < d)%nat -> trigonometric d K p ->
  exists x, unit_cube d x /\ p x <> RtoC (x i).
Proof.
  intros Hi Hp%trigonometric_periodic. destruct (classic (p (fun _ => 0) = RtoC 0)) as [E|].
  - exists (fun _ => 0 + 1). split; [intros j _; lra|].
    rewrite (Hp (fun _ => 1%Z) (fun _ => 0)), E. intros [=]. lra.
  - exists (fun _ => 0). split; [intros j _; lra | assumption].
Qed.

Lemma coordinate_coefficient d i : (i < d)%nat ->
  Im (coefficient d (as_complex (fun x => x i)) (axis i)) = / (2 * PI).
Proof.
  intros Hi. pose proof PI_RGT_0. set (g t := - t * sin (2 * PI * t)).
  transitivity (integral d (fun x => g (x i))).
  { apply integral_ext. intros x _. unfold g, as_complex, wave, ridge, turn.
    rewrite phase_axis by exact Hi. open_abs2. ring. }
  set (F t := t * cos (2 * PI * t) / (2 * PI) - sin (2 * PI * t) / (2 * PI) ^ 2).
  transitivity (F 1 - F 0).
  - rewrite integral_of_coordinate by exact Hi.
    apply is_RInt_unique, (is_RInt_derive F); intros t _.
    + unfold F, g. auto_derive; [exact I|]. field. lra.
    + apply continuity_pt_filterlim. unfold g. reg.
  - unfold F. rewrite Rmult_1_r, Rmult_0_r, cos_2PI, sin_2PI, sin_0. field. lra.
Qed.

Lemma coordinate_has_its_axis d L i : (i < d)%nat ->
  frequencies_in d L (as_complex (fun x => x i)) -> L (axis i).
Proof.
  intros Hi H. apply NNPP. intros Hout. pose proof (coordinate_coefficient d i Hi) as E.
  rewrite H in E by auto using axis_in_Zd. apply (Rinv_neq_0_compat (2 * PI)); [|now symmetry].
  pose proof PI_RGT_0. lra.
Qed.

(** * Encoded inputs *)

Theorem activation_keeps_frequencies : lemma_3_2_5.
Proof.
  split; [|exact coordinate_not_trigonometric]. intros d K u sigma HK Hu Hsigma v.
  pose proof (generated_subgroup d K HK) as HL.
  enough (in_H d (generated K) v) by auto using in_H_gives_frequencies.
  apply (member_compose d _ (H_is_closed_algebra d _ HL) 1 (fun x _ => u x))
    with (G := fun y => sigma (y O)).
  - intros j _. apply trigonometric_in_H. revert Hu.
    apply trigonometric_weaken, generator_generated.
  - destruct Hsigma as [->|Hsigma];
      [apply continuous_in_relu | apply (continuous_in_apply _ _ _ Hsigma)];
      apply continuous_in_coordinate; lia.
Qed.

Lemma encoded_in_H d L width features G : subgroup d L -> encoding d L width features ->
  continuous_complex width G -> in_H d L (fun x => G (features x)).
Proof.
  intros HL Hfeatures. apply (in_H_compose d L HL). intros j []%Hfeatures.
  apply frequencies_give_in_H; continuous.
Qed.

Lemma encoded_output_in_H d L width features n : subgroup d L -> encoding d L width features ->
  in_H d L (as_complex (fun x => output width n (features x))).
Proof.
  intros. apply (encoded_in_H d L width features (as_complex (output width n))); continuous.
Qed.

Theorem fourier_features_keep_frequencies : output_spectrum_repaired.
Proof.
  intros d K width features n HK Hfeatures. pose proof (generated_subgroup d K HK) as HL.
  pose proof (H_is_closed_algebra d _ HL) as HA.
  apply (member_compose d _ HA width features); [|continuous].
  intros j [E|(k & Hk%generator_generated & [E|E])]%Hfeatures;
    refine (member_ext d _ HA _ _ _ (fun x => eq_sym (E x))).
  - apply HA.
  - now apply cos_in_H.
  - now apply sin_in_H.
Qed.

Lemma ridge_energy_outside d L phi u q bound : subgroup d L -> on_circle phi ->
  in_Zd d u -> u <> origin -> has_order L u q ->
  sums_to (outside d L) (energy d (ridge d phi u)) bound ->
  sums_to (fun m => ~ (q | m)%Z) (fun m => abs2 (circle_coefficient phi m)) bound.
Proof.
  intros HL Hphi Hu Hne Hq. apply sums_to_reindex with (index := fun m => times m u).
  - destruct (frequencies_differ d u origin Hu (fun _ _ => eq_refl) Hne) as (i & _ & Hi).
    intros m n E. exact (Z.mul_reg_r m n (u i) Hi (f_equal (fun k => k i) E)).
  - intros m. unfold outside. rewrite (order_divides d L u q HL Hq).
    pose proof (subgroup_times d _ m u (Zd_subgroup d) Hu). tauto.
  - intros m. unfold energy. now rewrite ridge_coefficient.
  - intros k [Hk _]. destruct (classic (multiples u k)); [now right | left].
    unfold energy. rewrite ridge_frequencies, abs2_real by assumption. ring.
Qed.

Theorem lattice_bound : theorem_B.
Proof.
  intros d L HL. split.
  - intros width features G Hfeatures HG g.
    pose proof (encoded_in_H d L width features G HL Hfeatures HG) as Hg.
    split; [exact Hg|]. intros phi u q Hphi Hu Hne Hq.
    pose proof (continuous_ridge d phi u Hphi) as Hf.
    destruct (outside_energy_exists d L _ Hf) as [bound Hbound]. exists bound.
    split; [now apply (ridge_energy_outside d L phi u) |
      now apply (outside_energy_is_lower_bound d L)].
  - intros Hraw. apply (axes_generate d L HL). intros j Hj.
    now apply (coordinate_has_its_axis d), Hraw.
Qed.

Theorem encoded_ridge_bound : lemma_3_2_7_repaired.
Proof.
  intros d L phi u q HL Hphi Hu Hne Hq f. pose proof (continuous_ridge d phi u Hphi) as Hf.
  destruct (outside_energy_exists d L f Hf) as [bound Hbound]. exists bound.
  split; [exact Hbound|]. split.
  - intros. now apply (outside_energy_is_lower_bound d L), encoded_output_in_H.
  - rewrite (sums_to_positive _ _ _
      (ridge_energy_outside d L phi u q bound HL Hphi Hu Hne Hq Hbound)).
    split; intros (m & Hm & H%abs2_positive); now exists m.
Qed.

(** * The two obstructions *)

Lemma largest_entry d (v : vector) :
  exists i, (i <= d)%nat /\ forall j, (j <= d)%nat -> Rabs (v j) <= Rabs (v i).
Proof.
  induction d as [|d (i & Hi & IH)]; [exists O; split; [lia|]; intros j ->%Nat.le_0_r; lra|].
  destruct (Rle_lt_dec (Rabs (v (S d))) (Rabs (v i))); [exists i | exists (S d)];
    (split; [lia|]); intros j [Hj%IH| ->]%Nat.le_succ_r; lra.
Qed.

(** Go from the centre to the boundary, in a direction that d - 1 linear variables do not see. *)
Lemma bump_needs_all_variables d (A : nat -> vector) :
  let bump := fun x => product (S d) (fun i => sin (PI * x i) ^ 2) in
  exists x y, unit_cube (S d) x /\ unit_cube (S d) y /\ bump x <> bump y /\
    forall j, (j < d)%nat -> dot (S d) (A j) x = dot (S d) (A j) y.
Proof.
  destruct (kernel_vector d A) as (v & (k & Hk & Hvk) & Hkernel).
  destruct (largest_entry d v) as (i & Hi & Hlargest).
  assert (Hvi : v i <> 0) by (pose proof (Hlargest k ltac:(lia)); split_Rabs; lra).
  set (c := / (2 * v i)). assert (Hc : c * v i = / 2) by (unfold c; now field).
  exists (fun _ => / 2), (fun j => / 2 - c * v j). split; [intros j _; lra|]. split; [|split].
  - intros j Hj. enough (H : Rabs (c * v j) <= Rabs (c * v i)) by (split_Rabs; lra).
    rewrite !Rabs_mult. apply Rmult_le_compat_l; [apply Rabs_pos | apply Hlargest; lia].
  - rewrite product_one, (product_zero _ i); [lra | lia | |].
    + rewrite Hc, Rminus_diag_eq, Rmult_0_r, sin_0 by reflexivity. ring.
    + intros. change (PI * / 2) with (PI / 2). rewrite sin_PI2. ring.
  - intros j Hj. rewrite dot_minus, dot_scale, Hkernel by exact Hj. ring.
Qed.

Theorem two_obstructions : bump_is_out_of_reach -> theorem_3_2_6_repaired.
Proof.
  intros Hbump. split; [|split; [exact Hbump|]].
  - intros d L width features phi u HL Hfeatures Hphi.
    pose proof (continuous_ridge d phi u Hphi) as Hf.
    destruct (outside_energy_exists d L _ Hf) as [D HD]. exists D.
    split; [now apply outside_energy_is_distance|].
    intros n. now apply (outside_energy_is_lower_bound d L), encoded_output_in_H.
  - intros [|d] A Hd; [lia|]. replace (S d - 1)%nat with d by lia. apply bump_needs_all_variables.
Qed.
