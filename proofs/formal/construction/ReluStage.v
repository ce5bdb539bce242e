(** Theorem 3.1.1 and Step 3 of the paper's proof: the order of terms, and nested ReLUs. *)

From Coq Require Import Reals List Lia Lra Permutation Sorted.
From PCNN Require Import Model Witnesses ConvolutionClaims ConstructionClaims.
From PCNN Require Import Sums Convolution Circulants.
Import ListNotations.
Open Scope R_scope.

(** * The order *)

Lemma opposite_terms_are_unordered : ~ precedes (1, 0) (-1, 0) /\ ~ precedes (-1, 0) (1, 0).
Proof. split; intros H; [specialize (H 1) | specialize (H (-1))]; simpl in H; lra. Qed.

Theorem negative_weight_turns_order : ~ theorem_3_1_1.
Proof.
  intros H. apply (proj1 opposite_terms_are_unordered), H; [lra..|]. intros y. simpl. lra.
Qed.

Lemma active_beyond_threshold w b y : 0 < w -> (w * y - b > 0 <-> y > b / w).
Proof. intros Hw. assert (w * (b / w) = b) by (field; lra). split; nra. Qed.

Theorem positive_weights_keep_order : theorem_3_1_1_repaired.
Proof.
  intros w1 b1 w2 b2 H1 H2. split; intros H y; specialize (H y); simpl in *;
    pose proof (active_beyond_threshold w1 b1 y H1);
      pose proof (active_beyond_threshold w2 b2 y H2); tauto.
Qed.

Theorem terms_cannot_be_ordered : ~ eq_13.
Proof.
  intros H. destruct (H [(1, 0); (-1, 0)]) as (arranged & Hpermutation & Hsorted).
  { intros term [<-|[<-|[]]]; simpl; lra. }
  destruct opposite_terms_are_unordered.
  apply Permutation_length_2_inv in Hpermutation as [-> | ->];
    apply Sorted_inv in Hsorted as [_ Hfirst]; now apply HdRel_inv in Hfirst.
Qed.

Lemma term_by_threshold w b y : w <> 0 ->
  relu (w * y - b) = Rabs w * relu (y - b / w) + (if Rlt_dec w 0 then w * y - b else 0).
Proof.
  intros Hw. rewrite <- relu_scale by apply Rabs_pos. destruct Rlt_dec.
  - replace (Rabs w * (y - b / w)) with (- (w * y - b)) by (rewrite Rabs_left by lra; now field).
    pose proof (relu_cases (w * y - b)). pose proof (relu_cases (- (w * y - b))). lra.
  - rewrite Rabs_pos_eq, Rplus_0_r by lra. f_equal. now field.
Qed.

Theorem thresholds_order_terms : eq_13_repaired.
Proof.
  split; [|split; [exact term_by_threshold|]].
  - intros t1 t2. split; [intros H; specialize (H t2) | intros H y]; simpl in *; lra.
  - intros w b. destruct (Req_dec w 0) as [->|Hw].
    + exists 0, 0, 0, (relu (0 - b)). intros y. rewrite !Rmult_0_l. ring.
    + exists (Rabs w), (b / w), (if Rlt_dec w 0 then w else 0), (if Rlt_dec w 0 then - b else 0).
      intros y. rewrite term_by_threshold by exact Hw. destruct Rlt_dec; ring.
Qed.

(** * Equation (14) *)

Lemma stale_term_state i : (i < 3)%nat ->
  features 3 (fst stale_term_network) (cells [0; 0; 1]) i = cells [3; 1; 1] i.
Proof.
  intros Hi. unfold features. simpl.
  rewrite (step_ext 3 _ (cells [1; 0; 1])); [|lia|clear i Hi; intros i Hi].
  all: destruct i as [|[|[|i]]];
    [unfold step, convolve, cells; simpl; rewrite relu_pass; lra.. | lia].
Qed.

(** The promised state has a 0 in the cell after y + A, and the state reached has none. *)
Theorem old_term_is_not_cleared : ~ eq_14.
Proof.
  intros H. destruct (H 1 0 2 0 0 1) as (p & Hp & E); [lra | lra | intros y; simpl; lra | lra |].
  replace (1 * 1 - 0) with 1 in E by ring.
  rewrite (relu_pass 1), !Rmult_0_r, !Rplus_0_r in E by lra.
  assert (Hnext : (S p mod 3 < 3)%nat) by now apply Nat.mod_upper_bound.
  pose proof (eq_trans (eq_sym (stale_term_state _ Hnext)) (E _ Hnext)) as Hclash.
  clear - Hp Hclash.
  destruct p as [|[|[|p]]]; [unfold cells, two_cells in Hclash; simpl in Hclash; lra.. | lia].
Qed.

Lemma behind_is_cell d i p :
  (i < d)%nat -> (p < d)%nat -> (behind d i 1 =? p)%nat = (i =? S p mod d)%nat.
Proof.
  intros Hi Hp. apply Bool.eq_true_iff_eq. rewrite !Nat.eqb_eq. pose proof (behind_cases d i 1 Hi).
  destruct (next_cell d p Hp) as [[? ->]|[? ->]]; lia.
Qed.

Lemma next_of_behind d p : (p < d)%nat -> S (behind d p 1) mod d = p.
Proof.
  intros Hp. symmetry. apply Nat.eqb_eq.
  rewrite <- behind_is_cell; [apply Nat.eqb_refl | exact Hp |].
  apply behind_lt. lia.
Qed.

Lemma neighbours_differ d p :
  (3 <= d)%nat -> (p < d)%nat -> S p mod d <> p /\ S p mod d <> behind d p 1.
Proof.
  intros Hd Hp. pose proof (behind_cases d p 1 Hp).
  destruct (next_cell d p Hp) as [[? ->]|[? ->]]; lia.
Qed.

Theorem large_bias_clears_old_term : eq_14_repaired.
Proof.
  intros d p w b A K Hd Hp bias. split; [intros s Hs i ? ?; f_equal; lia|].
  intros y nested i Hy Hnested HK Hi. unfold step, convolve, bias, two_cells.
  cbn [fst snd length sum nth].
  assert (Hnext : behind d (S p mod d) 1 = p).
  { apply Nat.eqb_eq. rewrite behind_is_cell, Nat.eqb_refl; trivial.
    apply Nat.mod_upper_bound. lia. }
  rewrite Hnext, behind_0, !behind_is_cell, next_of_behind by (try apply behind_lt; lia).
  destruct (neighbours_differ d p Hd Hp).
  destruct (Nat.eqb_spec i p), (Nat.eqb_spec i (S p mod d)), (Nat.eqb_spec i (behind d p 1));
    try congruence.
  1, 2: f_equal; ring.
  - rewrite relu_pass; lra.
  - apply relu_kill. lra.
  - apply relu_kill. lra.
Qed.

(** * Equation (15) *)

(** The induction also shows that a positive sum has a positive last term. *)
Lemma ordered_nest z k : (forall j, (j < k)%nat -> z j > 0 -> z (S j) > 0) ->
  nested_relus (S k) z = sum (S k) (fun j => relu (z j)) /\ (nested_relus (S k) z > 0 -> z k > 0).
Proof.
  induction k as [|k IH]; intros Horder.
  - simpl. rewrite !Rplus_0_l. pose proof (relu_cases (z O)). lra.
  - destruct IH as [E Hlast]; [auto|]. specialize (Horder k (le_n _)).
    assert (0 <= nested_relus (S k) z) by apply relu_nonneg.
    generalize dependent (S k). intros n Horder E Hlast ?. cbn [nested_relus sum]. rewrite <- E.
    pose proof (relu_cases (z n)). pose proof (relu_cases (nested_relus n z + z n)). lra.
Qed.

Theorem ordered_nest_is_sum : eq_15.
Proof.
  intros [|k] w b Horder y; [reflexivity|].
  apply (ordered_nest (fun j => w j * y - b j)). intros j Hj. apply (Horder j). lia.
Qed.
