(** The hypotheses of FourierClaims.v can be met, and the definitions of FourierModel.v give the
    expected values. *)

From Coq Require Import Reals List Lia Lra Classical.
From Coquelicot Require Import Complex.
From PCNN Require Import Model FourierModel Witnesses Integral Lattices Totals Coefficients.
From PCNN Require Import ClosedSpan Parseval Shifts LatticeBound Tent Impossibility TwoCosines.
Import ListNotations.
Open Scope R_scope.

(** * The definitions *)

Example squared_error_extends_squared_distance d f g :
  squared_error d (as_complex f) (as_complex g) = squared_distance d f g.
Proof. apply squared_error_real. Qed.

Example abs2_is_the_squared_modulus z : abs2 z = Cmod z ^ 2.
Proof. symmetry. apply pow2_sqrt, abs2_nonneg. Qed.

Example a_quarter_turn_is_i : turn (1 / 4) = Ci.
Proof.
  unfold turn. replace (2 * PI * (1 / 4)) with (PI / 2) by field. now rewrite cos_PI2, sin_PI2.
Qed.

Example waves_are_orthonormal d k l : in_Zd d k -> in_Zd d l ->
  coefficient d (wave d k) k = RtoC 1 /\ (k <> l -> coefficient d (wave d k) l = RtoC 0).
Proof. auto using coefficient_same_wave, coefficient_other_wave. Qed.

Example sawtooth_coefficient :
  Im (coefficient 3 (as_complex (fun x => x 1%nat)) (axis 1)) = / (2 * PI).
Proof. apply coordinate_coefficient. lia. Qed.

Example H_is_told_by_coefficients d L g : subgroup d L ->
  (in_H d L g <-> continuous_complex d g /\ frequencies_in d L g).
Proof.
  intros HL. split; [|intros []; now apply frequencies_give_in_H].
  intros Hg. split; [apply Hg | now apply in_H_gives_frequencies].
Qed.

Example tent_network_lattice k : network_lattice tent_network k <-> multiples (axis 0) k.
Proof. apply (strict_network_lattice 3 2); [lia | exact tent_network_strict]. Qed.

(** * The hypotheses *)

Example outputs_are_covered d n : continuous_complex d (as_complex (output d n)).
Proof. continuous. Qed.

Example generated_sets_are_subgroups d (K : frequency -> Prop) :
  (forall k, K k -> in_Zd d k) -> subgroup d (generated K).
Proof. apply generated_subgroup. Qed.

Example every_direction_has_an_order d L u : subgroup d L -> exists q, has_order L u q.
Proof. intros HL. destruct (order_exists d L u HL) as (q & Hq & _). now exists q. Qed.

Example an_infinite_order : has_order (multiples (axis 0)) (planar 1 2) 0.
Proof.
  split; [lia|]. split; [now exists 0%Z|]. intros m Hm [n E].
  apply (f_equal (fun k => k 1%nat)) in E. change (m * 2 = n * 0)%Z in E. lia.
Qed.

Example a_real_trigonometric_polynomial d :
  trigonometric d (fun k => In k four_frequencies) (as_complex (example_target d)).
Proof. rewrite example_is_wave_sum. apply wave_sum_trigonometric. auto. Qed.

(** Features need not be periodic: x_1 alone has its frequencies in Z e_1. *)
Example one_raw_input_is_an_encoding : encoding 3 (multiples (axis 0)) 1 (fun x => x).
Proof.
  intros j ->%Nat.lt_1_r. split; [apply Continuity.continuous_in_coordinate; lia|].
  assert (HL : subgroup 3 (multiples (axis 0))) by (apply multiples_subgroup, axis_in_Zd; lia).
  apply (in_H_gives_frequencies 3 _ HL), (coordinate_in_H 3 0 _ HL); [lia|].
  exists 1%Z. now rewrite times_1.
Qed.

(** The other flaw of Lemma 3.2.7: e_1 lies outside 2 Z e_1, yet cos 4 pi x_1 lies in its H. *)
Example the_lattice_bound_can_be_0 :
  let L := multiples (times 2 (axis 0)) in
  ~ L (axis 0) /\ in_H 3 L (as_complex (ridge 3 (fun t => cos (4 * PI * t)) (axis 0))).
Proof.
  intros L. split.
  - intros [m E]. apply (f_equal (fun k => k O)) in E. change (1 = m * 2)%Z in E. lia.
  - apply (in_H_ext 3 L (as_complex (fun x => cos (2 * PI * phase 3 (times 2 (axis 0)) x)))).
    + apply cos_in_H; [|exists 1%Z; now rewrite times_1].
      apply multiples_subgroup, (subgroup_times 3), axis_in_Zd; [apply Zd_subgroup | lia].
    + intros x. unfold as_complex, ridge. rewrite phase_times. do 2 f_equal. ring.
Qed.

(** * Theorem B at work

    Encode x by the cosines and sines for (1, 1) and (1, -1). Then u = (1, 2) has order 2, and no
    network has a squared error below 1/2 for the profile of Section 3.3. *)

Definition diagonals : frequency -> Prop := generated (fun k => In k [planar 1 1; planar 1 (-1)]).

Definition diagonal_features (x : vector) : vector :=
  let along := 2 * PI * phase 2 (planar 1 1) x in
  let across := 2 * PI * phase 2 (planar 1 (-1)) x in
  cells [cos along; sin along; cos across; sin across].

Example diagonals_are_a_subgroup : subgroup 2 diagonals.
Proof. apply generated_subgroup. intros k [<-|[<-|[]]]; now apply planar_in_Zd. Qed.

Example diagonal_features_are_an_encoding : encoding 2 diagonals 4 diagonal_features.
Proof.
  pose proof diagonals_are_a_subgroup as HL. intros j Hj.
  enough (H : real_in_H 2 diagonals (fun x => diagonal_features x j))
    by (split; [apply H | now apply in_H_gives_frequencies]).
  destruct j as [|[|[|[|j]]]]; [| | | |lia]; unfold diagonal_features, cells; cbn [nth];
    [apply cos_in_H | apply sin_in_H | apply cos_in_H | apply sin_in_H];
    try exact HL; apply generator_generated; cbn; auto.
Qed.

Example example_direction_has_order_2 : has_order diagonals (planar 1 2) 2.
Proof.
  assert (Heven : forall k, diagonals k -> (2 | k 0%nat + k 1%nat)%Z).
  { induction 1 as [|m k l [<-|[<-|[]]] _ [a IH]]; [now exists 0%Z | exists (m + a)%Z | exists a];
      unfold add, times, planar; lia. }
  split; [lia|]. split.
  - replace (times 2 (planar 1 2))
      with (add (times 3 (planar 1 1)) (add (times (-1) (planar 1 (-1))) origin))
      by (apply FunctionalExtensionality.functional_extensionality; now intros [|[|i]]).
    repeat apply generated_term; [cbn; auto.. | constructor].
  - intros m Hm [a Ha]%Heven. unfold times, planar in Ha. lia.
Qed.

Example example_profile_on_circle : on_circle (as_complex example_profile).
Proof.
  split; [exact example_profile_continuous|]. split; [now apply continuity_const|].
  intros t. unfold as_complex, example_profile.
  rewrite <- (cos_period (2 * PI * t) 1), <- (cos_period (4 * PI * t) 2).
  cbn [INR]. do 3 f_equal; ring.
Qed.

Example example_profile_coefficients m :
  let c := circle_coefficient (as_complex example_profile) m in
  (In m [1; -1; 2; -2]%Z -> c = RtoC (1 / 2)) /\ (~ In m [1; -1; 2; -2]%Z -> c = RtoC 0).
Proof.
  cbv zeta. rewrite <- (ridge_coefficient 2 _ (planar 1 2)), times_planar;
    [| exact example_profile_on_circle | now apply planar_in_Zd
     | intros E; discriminate (f_equal (fun k => k O) E)].
  split; intros Hm.
  - apply (example_coefficient 2 (le_n 2)). destruct Hm as [<-|[<-|[<-|[<-|[]]]]]; cbn; auto.
  - apply (example_other_coefficient 2 (le_n 2)); [now apply planar_in_Zd|].
    cbn [In] in Hm. not_in_list.
Qed.

Example odd_coefficients_sum_to_a_half :
  sums_to (fun m => ~ (2 | m)%Z) (fun m => abs2 (circle_coefficient (as_complex example_profile) m))
    (1 / 2).
Proof.
  set (a m := abs2 (circle_coefficient (as_complex example_profile) m)).
  replace (1 / 2) with (total a [1; -1]%Z).
  - apply sums_to_finite; [intros; apply abs2_nonneg | split |].
    + repeat constructor; cbn; lia.
    + intros m Hm [b Hb]. cbn in Hm. lia.
    + intros m Hodd Hm. unfold a.
      rewrite (proj2 (example_profile_coefficients m)), abs2_real; [ring|].
      cbn in *. intros H. apply Hodd. exists (Z.sgn m). lia.
  - unfold total, a. cbn [fold_right].
    rewrite !(proj1 (example_profile_coefficients _)), abs2_real by (cbn; auto). field.
Qed.

Example encoded_networks_stay_away n :
  1 / 2 <= squared_distance 2 (example_target 2) (fun x => output 4 n (diagonal_features x)).
Proof.
  destruct (lattice_bound 2%nat diagonals diagonals_are_a_subgroup) as [H _].
  destruct (H 4%nat _ _ diagonal_features_are_an_encoding (outputs_are_covered 4 n)) as [_ Hridge].
  destruct (Hridge _ (planar 1 2) 2%Z example_profile_on_circle) as (bound & Hsum & Hbound).
  - now apply planar_in_Zd.
  - intros E. discriminate (f_equal (fun k => k O) E).
  - exact example_direction_has_order_2.
  - rewrite (sums_to_unique _ _ _ _ odd_coefficients_sum_to_a_half Hsum), <- squared_error_real.
    exact Hbound.
Qed.
