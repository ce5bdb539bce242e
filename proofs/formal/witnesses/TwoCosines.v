(** The example of Section 3.3 is a sum of four waves. It is far from H_L, but not from networks. *)

From Coq Require Import Reals List Lia Lra Classical FunctionalExtensionality.
From Coquelicot Require Import Complex.
From PCNN Require Import Model Statements FourierModel FourierClaims.
From PCNN Require Import Integral Lattices Totals Coefficients Parseval.
Import ListNotations.
Open Scope R_scope.

Definition four_frequencies : list frequency :=
  [planar 1 2; planar (-1) (-2); planar 2 4; planar (-2) (-4)].

Lemma planar_injective a b a' b' : planar a b = planar a' b' -> a = a' /\ b = b'.
Proof. intros E. exact (conj (f_equal (fun k => k 0%nat) E) (f_equal (fun k => k 1%nat) E)). Qed.

Lemma times_planar m a b : times m (planar a b) = planar (m * a) (m * b).
Proof. apply functional_extensionality. intros [|[|i]]; [reflexivity.. | apply Z.mul_0_r]. Qed.

Lemma planar_in_Zd d a b : (2 <= d)%nat -> in_Zd d (planar a b).
Proof. intros Hd [|[|i]] Hi; [lia.. | reflexivity]. Qed.

(** Closes a goal that has, or denies, an impossible membership of a list of planar frequencies. *)
Ltac not_in_list :=
  let H := fresh in intros H; repeat (destruct H as [H%planar_injective|H]; [lia|]); exact H.

Lemma example_profile_continuous : continuity example_profile.
Proof. unfold example_profile. reg. Qed.

Lemma example_is_wave_sum d :
  as_complex (example_target d) = wave_sum d (fun _ => RtoC (1 / 2)) four_frequencies.
Proof.
  change four_frequencies with
    (map (fun m => planar (m * 1) (m * 2)) [1; -1 * 1; 2; -1 * 2]%Z).
  apply functional_extensionality. intros x. cbn [map wave_sum fold_right].
  rewrite <- !times_planar.
  unfold as_complex, example_target, example_profile, wave, ridge. rewrite !phase_times, !mult_IZR.
  generalize (phase d (planar 1 2) x). intros t.
  replace (-1 * 1 * t) with (- (1 * t)) by ring. replace (-1 * 2 * t) with (- (2 * t)) by ring.
  replace (4 * PI * t) with (2 * PI * (2 * t)) by ring.
  rewrite <- !turn_conj, Rmult_1_l. unfold turn. by_parts; field.
Qed.

Section Example.
  Variable d : nat.
  Hypothesis Hd : (2 <= d)%nat.

  Local Notation f := (as_complex (example_target d)).

  Lemma example_continuous : continuous_complex d f.
  Proof. rewrite example_is_wave_sum. apply continuous_wave_sum. Qed.

  Lemma four_frequencies_distinct : finite_subset (in_Zd d) four_frequencies.
  Proof.
    split; [repeat constructor; not_in_list|].
    intros k [<-|[<-|[<-|[<-|[]]]]]; now apply planar_in_Zd.
  Qed.

  Lemma example_coefficient k : In k four_frequencies -> coefficient d f k = RtoC (1 / 2).
  Proof.
    rewrite example_is_wave_sum.
    apply (coefficient_wave_sum d (fun _ => RtoC (1 / 2))), four_frequencies_distinct.
  Qed.

  Lemma example_other_coefficient k :
    in_Zd d k -> ~ In k four_frequencies -> coefficient d f k = RtoC 0.
  Proof.
    rewrite example_is_wave_sum. apply coefficient_wave_sum_outside, four_frequencies_distinct.
  Qed.

  Lemma example_support k : support d f k <-> In k four_frequencies.
  Proof.
    split.
    - intros [Hk Hne]. apply NNPP. auto using example_other_coefficient.
    - intros Hk. split; [now apply four_frequencies_distinct|].
      rewrite example_coefficient by exact Hk. intros [=]. lra.
  Qed.

  Lemma example_energy (P : frequency -> Prop) :
    (forall k, P k -> in_Zd d k) -> (forall k, In k four_frequencies -> P k) ->
    sums_to P (energy d f) 1.
  Proof.
    intros HP Hfour. replace 1 with (total (energy d f) four_frequencies).
    - apply sums_to_finite;
        [intros; apply abs2_nonneg | split; [apply four_frequencies_distinct | exact Hfour] |].
      intros k Hk Hout. unfold energy. rewrite example_other_coefficient, abs2_real by auto. ring.
    - unfold total, energy. cbn [fold_right four_frequencies].
      rewrite !example_coefficient, abs2_real by (cbn [In four_frequencies]; auto). field.
  Qed.
End Example.

Theorem example_has_four_frequencies : example_3_3_support_repaired.
Proof.
  intros d Hd f. split; [exact (example_support d Hd)|]. split.
  - now intros k ?%(example_support d Hd)%(example_coefficient d Hd).
  - apply (sums_to_unique _ _ _ _ (energy_sums_to_norm d f (example_continuous d))).
    apply example_energy; [exact Hd | easy | now apply four_frequencies_distinct].
Qed.

Theorem printed_support_misses_a_frequency : ~ example_3_3_support.
Proof.
  intros (d & Hd & H). refine (_ (H (planar 2 4) _)); [not_in_list|].
  apply (example_support d Hd). cbn [In four_frequencies]. auto.
Qed.

Theorem example_is_far_from_H : example_3_3_distance.
Proof.
  intros d Hd. apply outside_energy_is_distance.
  - apply multiples_subgroup, axis_in_Zd. lia.
  - apply example_continuous.
  - apply example_energy; [exact Hd | now intros k [] |]. intros k Hk.
    split; [now apply four_frequencies_distinct|]. intros [m E].
    assert (Hsecond : k 1%nat = 0%Z) by (rewrite E; apply Z.mul_0_r). clear E.
    destruct Hk as [<-|[<-|[<-|[<-|[]]]]]; discriminate.
Qed.

Theorem networks_reach_the_example : no_ridge_is_out_of_reach -> example_3_3_repaired.
Proof.
  intros Hreach d s eps Hs Heps.
  destruct (Hreach d s (fun i => IZR (planar 1 2 i)) _ _ Hs example_profile_continuous
    (pow_lt _ 2 Heps))
    as (n & Hn & Hclose).
  exists n. split; [exact Hn|].
  split; [apply (strict_network_lattice d s); [lia | exact Hn] | exact Hclose].
Qed.

Theorem example_is_no_counterexample : example_3_3_repaired -> ~ example_3_3.
Proof.
  intros Hreach (d & s & eps & Hs & Heps & H).
  destruct (Hreach d s (sqrt eps) Hs (sqrt_lt_R0 _ Heps)) as (n & Hn & Hlattice & Hclose).
  specialize (H n Hn Hlattice). rewrite pow2_sqrt in Hclose; lra.
Qed.
