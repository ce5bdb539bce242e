(** The hypotheses of the statements can be met, and the definitions mean what they should. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model.
Import ListNotations.
Open Scope R_scope.

(** * The model, filters and the steps of Section 3.1 *)

From PCNN Require ConvolutionClaims ConstructionClaims LimitClaims Witnesses Sums Boundary.

Module Algebra.
Import ConvolutionClaims ConstructionClaims LimitClaims Witnesses Sums.

Ltac entrywise := repeat (apply (f_equal2 cons); [lra|]); reflexivity.

Example filter_wraps_round : map (convolve 3 [1; 2; 3] (cells [0; 0; 1])) (seq 0 3) = [2; 3; 1].
Proof. unfold convolve, cells. simpl. entrywise. Qed.

Example last_row_of_a_circulant : map (circulant 5 [1; 2; 3] 4) (seq 0 5) = [0; 0; 3; 2; 1].
Proof. unfold circulant, convolve. simpl. entrywise. Qed.

Example taps_on_one_diagonal_add : circulant 2 [1; 2; 3] 0 0 = 4.
Proof. unfold circulant, convolve. simpl. lra. Qed.

Example product_of_two_filters : filter_product [1; 2] [3; 4; 5] = [3; 10; 13; 10].
Proof. unfold filter_product. simpl. entrywise. Qed.

Example factors_may_be_irrational :
  factors_of [1; 0; 0; 0; 1] 2 [[1; sqrt 2; 1]; [1; - sqrt 2; 1]].
Proof.
  split; [intros w [<-|[<-|[]]]; apply le_n|]. pose proof (sqrt_sqrt 2 ltac:(lra)).
  intros [|[|[|[|[|[|k]]]]]]; simpl; lra.
Qed.

Example shift_moves_cells_on : map (cyclic_shift 3 (cells [1; 2; 3])) (seq 0 3) = [3; 1; 2].
Proof. reflexivity. Qed.

Example fourth_root_of_unity : omega 4 1 = Complex.Ci.
Proof.
  unfold omega. replace (2 * PI * 1 / INR 4) with (PI / 2) by (simpl; field).
  now rewrite cos_PI2, sin_PI2.
Qed.

Example a_layer_may_pass_or_clip :
  all_pass 2 [([1; -1], fun _ => -1)] (cells [0; 1]) /\
  ~ all_pass 2 [([1; -1], fun _ => 0)] (cells [0; 1]).
Proof.
  unfold all_pass, convolve, cells. split.
  - split; [|exact I]. intros [|[|i]] Hi; [simpl; lra.. | lia].
  - intros [H _]. specialize (H O ltac:(lia)). simpl in H. lra.
Qed.

(** The hypothesis of eq-15 can be met, by any number of terms. *)
Example falling_thresholds_are_ordered j : precedes (1, - INR j) (1, - INR (S j)).
Proof. intros y. rewrite S_INR. simpl. lra. Qed.

Example nest_needs_the_order :
  nested_relus 2 (cells [1; -1]) = 0 /\ sum 2 (fun j => relu (cells [1; -1] j)) = 1.
Proof.
  unfold cells. simpl. rewrite (relu_pass (0 + 1)), (relu_pass 1), !relu_kill by lra. lra.
Qed.

(** eq-13 fails for condition (8) alone: under (9), any two terms can be ordered. *)
Example thresholds_are_always_ordered first second :
  threshold_precedes first second \/ threshold_precedes second first.
Proof.
  destruct (Rle_dec (snd second / fst second) (snd first / fst first)); [left|right]; intros y; lra.
Qed.

(** Both limits on d in eq-14/repaired are needed: at d = 2, cell 0 should receive y + A = 1. *)
Example width_2_loses_the_input : step 2 (two_cells 2 1 1 1) ([1; 1], two_cells 2 1 9 0) O = 0.
Proof. apply relu_kill. unfold convolve, two_cells. simpl. lra. Qed.

Example width_6_breaks_form_5 : ~ form_5 6 2 (two_cells 6 3 9 0).
Proof.
  intros H. specialize (H 3%nat ltac:(lia) ltac:(lia)). unfold two_cells in H. simpl in H. lra.
Qed.

Example centre_is_not_on_the_boundary d :
  ~ on_boundary d (fun _ => 0) (fun _ => 1) (fun _ => 1 / 2).
Proof. intros (_ & i & _ & H). lra. Qed.

Example strict_class_is_not_empty d s : (1 <= d)%nat -> exists n, strict_cnn d s n.
Proof. intros Hd. destruct (Boundary.constant_half d s Hd) as (n & Hn & _). now exists n. Qed.

End Algebra.

(** * Approximation *)

From PCNN Require BoundaryClaims Witnesses Sums Continuity Interpolation Rounding TwoDirections.

Module Approximation.
Import BoundaryClaims Sums Continuity Witnesses.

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

End Approximation.

(** * Fourier analysis *)

From PCNN Require FourierExamples.
