(** A continuous function attains its extrema on a box. Otherwise each point has a neighbourhood
    that some other point beats, and by compactness one point beats the whole box, itself too. *)

From Coq Require Import Reals Lra Classical.
From PCNN Require Import Model Continuity.
Open Scope R_scope.

Theorem minimum_attained d lo hi f : box d lo hi lo -> continuous_in d f ->
  exists y, box d lo hi y /\ forall z, box d lo hi z -> f y <= f z.
Proof.
  intros Hlo Hf. apply NNPP. intros Hnone.
  set (beaten (X : vector -> Prop) := exists z, box d lo hi z /\ forall x, X x -> f z < f x).
  enough (beaten (box d lo hi)) as (z & Hz & H) by (apply H in Hz; lra).
  apply box_induction; [split|].
  - intros X Hempty. exists lo. split; [exact Hlo|]. intros x Hx. now elim (Hempty x).
  - intros X Y Z (y & Hy & HX) (z & Hz & HY) Hcover.
    destruct (Rle_dec (f y) (f z)); [exists y | exists z]; (split; [assumption|]);
      intros x Hx; destruct (Hcover x Hx) as [H%HX | H%HY]; lra.
  - intros y Hy. assert (exists z, box d lo hi z /\ f z < f y) as (z & Hz & Hlower).
    { apply NNPP. intros H. apply Hnone. exists y. split; [exact Hy|].
      intros z Hz. apply Rnot_lt_le. intros Hlower. apply H. now exists z. }
    destruct (Hf y (f y - f z)) as (delta & Hdelta & Hnear); [lra|].
    exists delta. split; [exact Hdelta|]. exists z. split; [exact Hz|].
    intros x Hx. apply Hnear, Rabs_def2 in Hx. lra.
Qed.

Theorem maximum_attained d lo hi f : box d lo hi lo -> continuous_in d f ->
  exists y, box d lo hi y /\ forall z, box d lo hi z -> f z <= f y.
Proof.
  intros Hlo Hf.
  destruct (minimum_attained d lo hi _ Hlo (continuous_in_opp d f Hf)) as (y & Hy & H).
  exists y. split; [exact Hy|]. intros z Hz. apply H in Hz. lra.
Qed.
