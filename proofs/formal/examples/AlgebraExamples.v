(** Filters, the steps of Section 3.1 and the boundary: the hypotheses can be met, and the
    definitions mean what they should. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model.
From PCNN Require ConvolutionClaims ConstructionClaims LimitClaims Witnesses Sums Boundary.
Import ConvolutionClaims ConstructionClaims LimitClaims Witnesses Sums.
Import ListNotations.
Open Scope R_scope.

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
