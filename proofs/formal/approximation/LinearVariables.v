(** Theorem C. A function of fewer than d linear variables is constant along some direction v.

    If the circulant of v is invertible, its inverse turns v into cell 0. That cell can be emptied
    without loss, and is then free to serve as a register. Otherwise v is first moved a little. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Statements BoundaryClaims Sums Convolution Filters Continuity.
From PCNN Require Import LinearAlgebra Small Reachable Simulation Rounding Register Inverses Boundary.
Open Scope R_scope.

Definition constant_along (v : vector) (f : vector -> R) : Prop :=
  forall x t, f (fun i => x i + t * v i) = f x.

Section Directions.
Context {d s : nat} (Hs : (2 <= s <= d)%nat).

Definition without_cell_0 (h : vector) : vector := fun i => if (i =? 0)%nat then 0 else h i.

Lemma computable_without_cell_0 lo hi H :
  computable d s lo hi H -> computable d s lo hi (fun x => without_cell_0 (H x)).
Proof.
  intros HH. destruct (computable_bounded H HH) as (B & _ & HB).
  apply (computable_translate Hs _ (fun i => if (i =? 0)%nat then - B else 0)),
    (computable_relu_at_0 Hs) in HH.
  apply (computable_ext _ _ HH). intros x [|i] Hx Hi; cbn; [|ring].
  specialize (HB x O Hx Hi). apply relu_kill. split_Rabs; lra.
Qed.

Lemma along_invertible_direction lo hi v n f : continuous_in d f -> constant_along v f ->
  (forall x i, (i < d)%nat -> circulant d v (circulant d n x) i = x i) ->
  approximable (rational_cnn d s) d (box d lo hi) f.
Proof.
  intros Hf Hconstant Hinverse. set (Y x := without_cell_0 (circulant d n x)).
  apply approximable_limit. intros eps Heps. exists (fun x => f (circulant d v (Y x))). split.
  - apply (free_cell_is_enough Hs Y) with (G := fun y => f (circulant d v y)); [|easy|].
    + apply computable_without_cell_0, (computable_filter Hs (fun x => x)),
        computable_input.
    + apply (continuous_in_compose d d f _ Hf). intros j _. apply continuous_in_convolve. lia.
  - intros x _. enough (f (circulant d v (Y x)) = f x) as -> by (split_Rabs; lra).
    rewrite <- (Hconstant _ (circulant d n x O)). apply (continuous_in_reads d f _ _ Hf).
    intros i Hi.
    rewrite <- (Hinverse x i), <- (circulant_unit d v i) by easy. unfold circulant at 1 3 4.
    rewrite <- convolve_scale, <- convolve_plus. apply convolve_ext; [lia|].
    intros [|j] _; unfold Y, without_cell_0, unit_vector; cbn [Nat.eqb]; ring.
Qed.

(** With v p = -1, the point x can be moved along any lowered v until its cell p is 0. *)
Lemma along_scaled_direction lo hi v p f : continuous_in d f -> constant_along v f ->
  (p < d)%nat -> v p = -1 -> approximable (rational_cnn d s) d (box d lo hi) f.
Proof.
  intros Hf Hconstant Hp Hvp. apply approximable_limit. intros eps Heps.
  destruct (continuous_in_uniformly d lo hi f eps Hf Heps) as (delta & Hdelta & Hnear).
  destruct (box_bounded d lo hi) as (B & _ & HB).
  destruct (for_small_witness _
    (for_small_and (lowered_is_invertible d v) (for_small_times B _ Hdelta)))
    as (tau & Htau & (n & Hinverse) & Hsmall).
  set (u := lowered v tau) in *.
  assert (Hunit : forall i, 0 <= tau * unit_vector 0 i <= tau) by (intros [|i]; cbn; lra).
  assert (Hup : u p <= -1) by (specialize (Hunit p); unfold u, lowered; lra).
  exists (fun x => f (fun i => x i - x p / u p * u i)). split.
  - apply (along_invertible_direction lo hi u n); [| |easy].
    + apply (continuous_in_compose d d f _ Hf). intros j Hj. unfold Rdiv.
      auto 6 using continuous_in_minus, continuous_in_mult, continuous_in_coordinate,
        continuous_in_const.
    + intros x t. apply (continuous_in_reads d f _ _ Hf). intros. field. lra.
  - intros x Hx. set (t := x p / u p). rewrite <- (Hconstant _ t). apply Rlt_le, Hnear; [easy|].
    assert (Ht : Rabs t <= B).
    { specialize (HB x Hx p Hp). replace (x p) with (t * u p) in HB by (unfold t; field; lra).
      rewrite Rabs_mult, (Rabs_left (u p)) in HB by lra. pose proof (Rabs_pos t). nra. }
    intros i _. replace (_ - x i) with (tau * unit_vector 0 i * t) by (unfold u, lowered; ring).
    specialize (Hunit i). rewrite Rabs_mult, Rabs_pos_eq by easy.
    eapply Rle_lt_trans; [|exact Hsmall]. apply Rmult_le_compat; (easy || apply Rabs_pos).
Qed.

Theorem fewer_than_d_directions k f domain : (k < d)%nat ->
  continuous_in d f -> varies_in k d f -> bounded_set d domain ->
  approximable (rational_cnn d s) d domain f.
Proof.
  intros Hk Hf (A & HA) (lo & hi & Hbox).
  apply (approximable_weaken (rational_cnn d s) _ d (box d lo hi)); [easy..|].
  destruct (kernel_vector (d - 1) A) as (v & (p & Hp & Hvp) & Hv).
  replace (S (d - 1)) with d in * by lia.
  apply (along_scaled_direction lo hi (fun i => - / v p * v i) p); [easy | | easy | now field].
  intros x t. apply HA. intros j Hj. rewrite dot_plus, !dot_scale, Hv by lia. ring.
Qed.

End Directions.

Lemma linear_variables_continuous d k A F :
  continuous_in k F -> continuous_in d (fun x => F (fun j => dot d (A j) x)).
Proof. intros HF. apply (continuous_in_compose d k F _ HF). intros. apply continuous_in_dot. Qed.

Lemma linear_variables_vary r m d A F :
  rank_at_most r m d A -> continuous_in m F -> varies_in r d (fun x => F (fun j => dot d (A j) x)).
Proof.
  intros (basis & weight & HA) HF. exists basis. intros x y E.
  apply (continuous_in_reads m F _ _ HF). intros j Hj.
  assert (Hrow : forall z, dot d (A j) z = dot r (weight j) (fun k => dot d (basis k) z)).
  { intros z. unfold dot. erewrite (sum_ext r) by (intros; symmetry; apply sum_scale).
    rewrite sum_swap. apply sum_ext. intros i Hi. rewrite HA, <- sum_scale_r by easy.
    apply sum_ext. intros. ring. }
  rewrite !Hrow. now apply dot_ext.
Qed.

Lemma rank_at_most_rows r m d A : (m <= r)%nat -> rank_at_most r m d A.
Proof.
  intros Hm. exists A, unit_vector. intros j i Hj _. symmetry.
  apply (dot_unit r j (fun k => A k i)). lia.
Qed.

Theorem low_rank_is_approximable : theorem_C.
Proof.
  intros d s m A F domain Hs HA HF. apply (fewer_than_d_directions Hs (d - 1)).
  - lia.
  - now apply (linear_variables_continuous d m).
  - now apply (linear_variables_vary _ m).
Qed.

Theorem few_directions_are_approximable : remark_3_2_8_repaired.
Proof.
  intros d s k f domain Hs **. now apply rational_to_strict, (fewer_than_d_directions Hs k).
Qed.

Theorem few_variables_are_approximable d s k (A : nat -> vector) F domain :
  (2 <= s <= d)%nat -> (k < d)%nat -> continuous_in k F -> bounded_set d domain ->
  approximable (strict_cnn d s) d domain (fun x => F (fun j => dot d (A j) x)).
Proof.
  intros. apply rational_to_strict, (low_rank_is_approximable d s k); try easy.
  apply rank_at_most_rows. lia.
Qed.

Theorem all_but_one_is_approximable : all_but_one_variable.
Proof.
  intros d s A F lo hi Hs HF.
  apply (few_variables_are_approximable d s (d - 1)); auto using box_is_bounded. lia.
Qed.

Theorem ridges_are_approximable : ridge_functions.
Proof.
  intros d s a phi lo hi Hs Hphi.
  apply (all_but_one_is_approximable d s (fun _ => a) (fun y => phi (y O)) lo hi Hs).
  apply continuous_in_apply, continuous_in_coordinate; [easy | lia].
Qed.

Theorem no_obstacle_at_d_minus_2 : ~ abstract_d_2.
Proof.
  intros (d & s & k & A & F & lo & hi & Hs & Hk & HF & []).
  apply (few_variables_are_approximable d s k); auto using box_is_bounded. lia.
Qed.

Theorem no_obstacle_in_two_directions : ~ remark_3_2_8.
Proof.
  intros (d & s & k & f & lo & hi & Hs & [_ Hk] & Hf & Hvaries & []).
  apply (few_directions_are_approximable d s k); auto using box_is_bounded.
Qed.

Lemma bump_continuous d : continuous_in d (fun x => product d (fun i => sin (PI * x i) ^ 2)).
Proof.
  apply (continuous_in_product d d (fun i x => sin (PI * x i) ^ 2)). intros i Hi.
  apply continuous_in_pow, continuous_in_apply; [exact continuity_sin|].
  auto using continuous_in_mult, continuous_in_const, continuous_in_coordinate.
Qed.

Theorem boundary_is_at_d : abstract_d_2_repaired.
Proof.
  split; [exact few_variables_are_approximable|].
  intros d Hd. eexists. split; [apply bump_continuous|]. intros H.
  destruct (H (1 / 4)) as (n & _ & Hclose); [lra|].
  destruct (bump_is_missed d n Hd) as (x & Hx%Hclose & Hfar). lra.
Qed.
