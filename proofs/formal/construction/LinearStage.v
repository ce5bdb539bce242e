(** Steps 1 and 2 of the paper's proof: while all cells pass, layers are linear and compose. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model ConvolutionClaims ConstructionClaims.
From PCNN Require Import Sums Convolution Filters FilterProducts.
Import ListNotations.
Open Scope R_scope.

Section Width.
  Variable d : nat.
  Hypothesis Hd : (1 <= d)%nat.

  Lemma convolve_associative w1 w2 x i :
    convolve d w2 (convolve d w1 x) i = convolve d (filter_product w2 w1) x i.
  Proof.
    rewrite <- convolve_multiply by exact Hd. apply convolve_same_polynomial.
    intros z. now rewrite polynomial_multiply, polynomial_filter_product.
  Qed.

  Lemma filter_is_bounded lo hi w :
    exists r, forall x i, box d lo hi x -> - r <= convolve d w x i <= r.
  Proof.
    destruct (box_bounded d lo hi) as (r & _ & H). exists (taps_norm w * r). intros x i Hx.
    pose proof (convolve_bound d w x r i Hd (H x Hx)). split_Rabs; lra.
  Qed.

  Lemma low_bias_passes lo hi w :
    exists low, forall b x, b <= low -> box d lo hi x -> all_pass d [(w, fun _ => b)] x.
  Proof.
    destruct (filter_is_bounded lo hi w) as [r H]. exists (- r). intros b x Hb Hx.
    split; [|exact I]. intros i _. specialize (H x i Hx). simpl. lra.
  Qed.

  Lemma passing_biases ws : forall lo hi, exists ls : list layer, map fst ls = ws /\
    (forall l i, In l ls -> snd l i = snd l O) /\ forall x, box d lo hi x -> all_pass d ls x.
  Proof.
    induction ws as [|w ws IH]; intros lo hi; [now exists []|].
    destruct (filter_is_bounded lo hi w) as [r H].
    destruct (IH (fun _ => 0) (fun _ => 2 * r)) as (ls & <- & Hconstant & Hpass).
    exists ((w, fun _ => - r) :: ls). split; [reflexivity|]. split; [intros l i [<-|]; auto|].
    intros x Hx. split; [intros i _; now apply H|]. apply Hpass. intros i _.
    specialize (H x i Hx). unfold step. simpl. rewrite relu_pass; lra.
  Qed.

  Lemma passing_layers_merge last i ls : forall x, all_pass d ls x ->
    features d (ls ++ [last]) x i = step d x (fold_right (merge_layers d) last ls) i.
  Proof.
    induction ls as [|l ls IH]; intros x Hpass; [reflexivity|]. destruct Hpass as [Hfirst Hrest].
    etransitivity; [exact (IH _ Hrest)|]. cbn [fold_right].
    rewrite (step_ext d _ (fun j => convolve d (fst l) x j - snd l j)).
    - unfold step. cbn [merge_layers fst snd].
      rewrite convolve_minus, convolve_associative. f_equal. ring.
    - exact Hd.
    - intros j Hj. apply relu_pass. apply Hfirst in Hj. lra.
  Qed.

  Lemma reversed_filter_reads_direction a x :
    convolve d (rev (map a (seq 0 d))) x (d - 1)%nat = dot d a x.
  Proof.
    fold (taps_of d a). unfold convolve, dot.
    rewrite rev_length, length_taps_of, <- (sum_reverse d (fun i => a i * x i)).
    apply sum_ext. intros k Hk.
    rewrite rev_nth, length_taps_of, nth_taps_of, behind_le by (rewrite ?length_taps_of; lia).
    do 2 f_equal. lia.
  Qed.
End Width.

Theorem linear_layers_compose : step_1.
Proof.
  intros d Hd. split; [now apply convolve_associative|]. split; [now apply low_bias_passes|].
  split; intros; [now apply passing_biases | now apply passing_layers_merge].
Qed.

Theorem last_row_is_direction : step_2.
Proof.
  intros d a Hd W. split; [|now apply reversed_filter_reads_direction]. intros j Hj.
  unfold circulant, W. rewrite reversed_filter_reads_direction, dot_comm by exact Hd.
  now apply dot_unit.
Qed.
