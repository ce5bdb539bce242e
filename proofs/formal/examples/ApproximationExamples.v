(** Approximation: the hypotheses can be met, and the definitions mean what they should. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model.
From PCNN Require BoundaryClaims Witnesses Sums Continuity Interpolation Rounding TwoDirections.
Import BoundaryClaims Sums Continuity Witnesses.
Import ListNotations.
Open Scope R_scope.

Example cube_is_bounded d : bounded_set d (unit_cube d) /\ unit_cube d (fun _ => 0).
Proof. split; [apply Rounding.box_is_bounded | intros i _; lra]. Qed.

Example absolute_value_is_hoelder from to : hoelder 1 1 from to Rabs.
Proof. intros u v _ Huv _. rewrite Rpower_1 by lra. split_Rabs; lra. Qed.

Example square_root_is_hoelder to : hoelder 1 (/ 2) 0 to sqrt.
Proof.
  intros u v Hu Huv _. rewrite Rpower_sqrt by lra.
  pose proof (sqrt_sqrt u Hu). pose proof (sqrt_sqrt v ltac:(lra)).
  pose proof (sqrt_sqrt (v - u) ltac:(lra)). pose proof (sqrt_lt_1_alt u v (conj Hu Huv)).
  pose proof (sqrt_pos u). pose proof (sqrt_pos (v - u)). rewrite Rabs_pos_eq; nra.
Qed.

Example equal_knots_span_the_interval :
  increasing_knots 2 (equal_knots 1 4 2) /\ map (equal_knots 1 4 2) [0; 1; 2]%nat = [1; 3; 5].
Proof.
  split; [apply Interpolation.equal_knots_increase; lra|].
  unfold equal_knots. cbn. repeat (apply f_equal2; [field|]). reflexivity.
Qed.

Example interpolant_of_a_parabola y :
  interpolant (fun u => u * u) INR 2 y = relu y + 2 * relu (y - 1).
Proof. unfold interpolant, slope_jump, chord_slope. cbn. rewrite (Rminus_0_r y). field. Qed.

(** The differences x_1 - x_2, x_2 - x_3 and x_3 - x_1 are three rows of rank 2. *)
Example differences_have_rank_2 :
  rank_at_most 2 3 3 (fun j => cells (nth j [[1; -1; 0]; [0; 1; -1]; [-1; 0; 1]] [])).
Proof.
  exists (fun k => cells (nth k [[1; -1; 0]; [0; 1; -1]] [])),
    (fun j => cells (nth j [[1; 0]; [0; 1]; [-1; -1]] [])).
  intros [|[|[|j]]] [|[|[|i]]] Hj Hi; try lia; cbn; ring.
Qed.

Example identity_has_full_rank : ~ rank_at_most 1 2 2 unit_vector.
Proof.
  intros (basis & weight & H).
  assert (E : unit_vector 0 0%nat * unit_vector 1 1%nat = unit_vector 0 1%nat * unit_vector 1 0%nat)
    by (rewrite !H by lia; cbn; ring).
  cbn in E. lra.
Qed.

Example product_is_continuous : continuous_in 2 (fun y => y 0%nat * y 1%nat).
Proof. apply continuous_in_mult; apply continuous_in_coordinate; lia. Qed.

(** remark-3.2.8 fails even without a limit. *)
Example two_directions_are_computed_exactly :
  let f x := Rabs (x 0%nat - 1/2) + Rabs (x 2%nat - 1/2) - 1 in
  continuous_in 4 f /\ varies_in 2 4 f /\ ~ varies_in 1 4 f /\
  strict_cnn 4 2 two_directions_network /\
  forall x, unit_cube 4 x -> output 4 two_directions_network x = f x.
Proof.
  exact (conj TwoDirections.two_creases_continuous (conj TwoDirections.two_creases_vary_in_2
    (conj TwoDirections.two_creases_not_in_1 (conj TwoDirections.two_directions_network_strict
      TwoDirections.two_directions_network_output)))).
Qed.
