(** The impossibility theorem fails, and so do the claims around it: networks compute some ridge
    functions exactly, and come arbitrarily close to all of them. *)

From Coq Require Import Reals List Lia Lra.
From Coquelicot Require Import Complex.
From PCNN Require Import Model Statements FourierModel FourierClaims Witnesses Continuity.
From PCNN Require Import Integral Lattices Coefficients LatticeBound Tent.
Import ListNotations.
Open Scope R_scope.

Theorem tent_network_computes_tent : tent_is_a_network.
Proof.
  exists tent_network. split; [exact tent_network_strict|]. split; [reflexivity|].
  exact tent_network_output.
Qed.

Theorem tent_refutes_impossibility : ~ impossibility_as_printed.
Proof.
  intros H. set (u := fun i => match i with O => 1%Z | _ => 0%Z end).
  apply (Rlt_irrefl 0).
  rewrite <- (squared_distance_0 3 (fun x => tent (dot 3 (fun i => IZR (u i)) x))
                (output 3 tent_network)) at 2.
  - apply (H 3%nat 2%nat);
      auto using tent_network_strict, tent_continuous, tent_periodic, tent_not_constant.
    + now exists O.
    + intros [|i] Hi; [lia|reflexivity].
  - intros x Hx. rewrite tent_network_output, <- tent_on_unit_interval by (try apply Hx; auto).
    f_equal. unfold dot. simpl. ring.
Qed.

Lemma tent_on_circle : on_circle (as_complex tent).
Proof.
  split; [exact tent_continuous|]. split; [now apply continuity_const|].
  intros t. unfold as_complex. now rewrite tent_periodic.
Qed.

Theorem wide_tent_refutes_impossibility : ~ impossibility_when_wide.
Proof.
  intros H. set (u := fun i => match i with 0 | 1 | 2 => 1%Z | _ => 0%Z end%nat).
  apply (Rlt_irrefl 0).
  rewrite <- (squared_distance_0 5 (ridge 5 tent u) (output 5 wide_tent_network)) at 2.
  - apply (H 5%nat 2%nat); auto using wide_tent_network_strict, tent_on_circle, tent_not_constant.
    + intros E. discriminate (f_equal (fun k => k O) E).
    + intros [|[|[|i]]] Hi; [lia.. | reflexivity].
  - intros x Hx. rewrite wide_tent_network_output by exact Hx.
    apply (f_equal tent). unfold phase, dot. simpl. ring.
Qed.

Theorem no_reading_saves_impossibility : ~ theorem_3_2_6.
Proof.
  intros [H|H]; [exact (tent_refutes_impossibility H) | exact (wide_tent_refutes_impossibility H)].
Qed.

Lemma second_axis_outside n : strict_cnn 3 2 n -> ~ network_lattice n (axis 1).
Proof.
  intros Hn [m E]%(strict_network_lattice 3 2 n (le_S _ _ (le_n _)) Hn).
  apply (f_equal (fun k => k 1%nat)) in E. unfold times, axis in E. cbn in E. lia.
Qed.

Theorem turned_tent_refutes_lattice_bound : ~ lemma_3_2_7.
Proof.
  intros H. apply (Rlt_irrefl 0).
  rewrite <- (squared_distance_0 3 (ridge 3 tent (axis 1)) (output 3 turned_tent_network)) at 2.
  - apply (H 3%nat 2%nat); auto using turned_tent_network_strict, tent_on_circle, tent_not_constant,
      axis_in_Zd, second_axis_outside.
  - intros x Hx. unfold ridge. rewrite turned_tent_network_output, phase_axis by auto.
    apply tent_on_unit_interval, Hx. lia.
Qed.

Theorem second_coordinate_refutes_spectrum : ~ output_spectrum.
Proof.
  intros H. pose proof second_coordinate_network_strict as Hstrict.
  apply (second_axis_outside _ Hstrict), (coordinate_has_its_axis 3); [lia|]. intros k Hk Hout.
  rewrite <- (H 3%nat 2%nat second_coordinate_network) with (k := k) by auto.
  apply coefficient_ext. intros x Hx. unfold as_complex.
  now rewrite second_coordinate_network_output.
Qed.

(** exp(2 pi i x / 2) changes sign from x = 0 to x = 1. *)
Theorem half_frequency_is_not_periodic : ~ lemma_3_2_2.
Proof.
  intros H. destruct (H 1%nat (fun _ => / 2) turn turn_on_circle) as [Hperiodic|Hinteger].
  - exists O. split; [lia | lra].
  - specialize (Hperiodic (fun _ => 1%Z) (fun _ => 0)). unfold dot in Hperiodic.
    cbn [sum] in Hperiodic.
    rewrite !Rplus_0_l, Rmult_0_r, Rmult_1_r, <- (Rplus_0_l (/ 2)), turn_half, turn_0 in Hperiodic.
    injection Hperiodic. lra.
  - destruct (Hinteger 1%Z O) as [z Hz]; [|lia|].
    + unfold circle_coefficient. rewrite (complex_integral_ext 1 _ (fun _ => RtoC 1)).
      * rewrite complex_integral_const. intros [=]. lra.
      * intros x _. now rewrite Rmult_1_l, turn_conj, <- turn_plus, Rplus_opp_r, turn_0.
    + enough (2 * z = 1)%Z by lia. apply eq_IZR. rewrite mult_IZR. lra.
Qed.

Theorem ridges_are_within_reach : ridge_functions -> no_ridge_is_out_of_reach.
Proof.
  intros Hridges d s u phi eps Hs Hphi Heps.
  destruct (Hridges d s u phi (fun _ => 0) (fun _ => 1) Hs Hphi (sqrt (eps / 2))) as
    (n & Hn & Hclose);
    [apply sqrt_lt_R0; lra|].
  exists n. split; [exact Hn|].
  apply Rle_lt_trans with (sqrt (eps / 2) ^ 2); [|rewrite pow2_sqrt; lra].
  apply squared_distance_le; [apply continuous_in_apply; continuous | continuous | exact Hclose].
Qed.
