(** Integrals of periodic functions. One fact on the circle, that g(n t + a) has the same mean as g,
    gives both shift invariance and the mean of a ridge function. *)

From Coq Require Import Reals Lia Lra Classical FunctionalExtensionality.
From Coquelicot Require Import Hierarchy RInt.
From PCNN Require Import Model FourierModel Sums Continuity Integral Lattices.
Open Scope R_scope.

Lemma integer_shift {B} (g : R -> B) : (forall t, g (t + 1) = g t) ->
  forall t s, integer s -> g (t + s) = g t.
Proof.
  intros Hg t s [n ->]. induction n as [|n IH|n IH] using Z.peano_ind.
  - now rewrite Rplus_0_r.
  - now rewrite succ_IZR, <- Rplus_assoc, Hg.
  - rewrite <- IH, <- Hg, Rplus_assoc, <- succ_IZR. now rewrite Z.succ_pred.
Qed.

Lemma ridge_fixed {B} d (g : R -> B) u tau : (forall t, g (t + 1) = g t) ->
  integer (phase d u tau) -> fixed_by tau (ridge d g u).
Proof. intros Hg Htau x. unfold ridge. rewrite phase_shift. now apply integer_shift. Qed.

Lemma ridge_periodic {B} d (g : R -> B) u : (forall t, g (t + 1) = g t) -> periodic (ridge d g u).
Proof. intros Hg k. apply ridge_fixed, phase_integer. exact Hg. Qed.

Lemma periodic_values {B} d (f : vector -> B) x :
  periodic f -> exists y, unit_cube d y /\ f x = f y.
Proof.
  intros Hf. exists (fun i => frac_part (x i)). split.
  - intros i _. pose proof (base_fp (x i)). lra.
  - rewrite <- (Hf (fun i => Int_part (x i)) (fun i => frac_part (x i))).
    f_equal. apply functional_extensionality. intros i. unfold frac_part. ring.
Qed.

Section Circle.
  Variable g : R -> R.
  Hypothesis Hcontinuous : continuity g.
  Hypothesis Hperiodic : forall t, g (t + 1) = g t.

  Lemma RInt_affine n a b : n * RInt (fun t => g (n * t + a)) 0 b = RInt g a (n * b + a).
  Proof.
    rewrite <- (RInt_scal (fun t => g (n * t + a)))
      by (apply continuity_integrable, (continuity_comp (fun t => n * t + a)); [reg | assumption]).
    rewrite (RInt_comp_lin g) by now apply continuity_integrable.
    now rewrite Rmult_0_r, Rplus_0_l.
  Qed.

  Lemma RInt_one_period a : RInt g a (a + 1) = RInt g 0 1 :> R.
  Proof.
    assert (E : RInt g 1 (a + 1) = RInt g 0 a :> R).
    { rewrite <- (Rmult_1_l a) at 1. rewrite <- RInt_affine, Rmult_1_l.
      apply RInt_ext. intros. now rewrite Rmult_1_l. }
    rewrite (RInt_split g a 1 (a + 1)), (RInt_split g 0 a 1), E by assumption. apply Rplus_comm.
  Qed.

  Lemma RInt_periods a n : RInt g a (IZR n + a) = IZR n * RInt g 0 1 :> R.
  Proof.
    assert (Hstep :
      forall m, RInt g a (IZR (Z.succ m) + a) = RInt g a (IZR m + a) + RInt g 0 1 :> R).
    { intros m. rewrite <- (RInt_one_period (IZR m + a)), <- RInt_split, succ_IZR by assumption.
      f_equal. ring. }
    induction n as [|n IH|n IH] using Z.peano_ind.
    - rewrite Rplus_0_l, Rmult_0_l. apply (RInt_point a g).
    - rewrite Hstep, IH, succ_IZR. ring.
    - rewrite <- (Z.succ_pred n), Hstep, succ_IZR in IH. lra.
  Qed.

  Lemma RInt_winding n a : n <> 0%Z -> RInt (fun t => g (IZR n * t + a)) 0 1 = RInt g 0 1 :> R.
  Proof.
    intros Hn%not_0_IZR. apply (Rmult_eq_reg_l (IZR n)); [|exact Hn].
    rewrite RInt_affine, Rmult_1_r. apply RInt_periods.
  Qed.

  Lemma integral_ridge d u : (exists i, (i < d)%nat /\ u i <> 0%Z) ->
    forall a, integral d (fun x => g (phase d u x + a)) = RInt g 0 1.
  Proof.
    induction d as [|d IH]; intros (i & Hi & Hu) a; [lia|]. rewrite integral_S. unfold slice.
    destruct (classic (exists j, (j < d)%nat /\ u j <> 0%Z)) as [Hearlier|Hnone].
    - rewrite <- (RInt_unit_const (RInt g 0 1)). apply RInt_unit_ext. intros t _.
      rewrite <- (IH Hearlier (IZR (u d) * t + a)). apply integral_ext. intros x _.
      now rewrite phase_set_cell, Rplus_assoc.
    - assert (i = d) as -> by (apply NNPP; intros ?; apply Hnone; exists i; lia).
      rewrite <- (RInt_winding (u d) a Hu). apply RInt_unit_ext. intros t _.
      rewrite <- (integral_const d (g _)). apply integral_ext. intros x _.
      rewrite phase_set_cell. unfold phase, dot. rewrite sum_zero, Rplus_0_l; [reflexivity|].
      intros j Hj. replace (u j) with 0%Z by (apply NNPP; eauto). apply Rmult_0_l.
  Qed.
End Circle.

Lemma slice_shift f k t s x tau :
  slice f k (t + s) (fun i => x i + tau i) = f (fun i => set_cell x k t i + set_cell tau k s i).
Proof.
  apply (f_equal f), functional_extensionality. intros i. unfold set_cell.
  now destruct (i =? k)%nat.
Qed.

Lemma slice_periodic f k t m l x : periodic f ->
  slice f k (t + IZR m) (fun i => x i + IZR (l i)) = slice f k t x.
Proof.
  intros Hf. rewrite slice_shift. unfold slice. rewrite <- (Hf (set_cell l k m) (set_cell x k t)).
  apply (f_equal f), functional_extensionality. intros i. unfold set_cell.
  now destruct (i =? k)%nat.
Qed.

Theorem integral_shift d tau : forall f, continuous_in d f -> periodic f ->
  integral d (fun x => f (fun i => x i + tau i)) = integral d f.
Proof.
  induction d as [|k IH]; intros f Hf Hperiodic; [apply (continuous_in_reads 0 f _ _ Hf); lia|].
  rewrite !integral_S, <- (RInt_winding (fun t => integral k (slice f k t)))
    with (n := 1%Z) (a := tau k).
  - apply RInt_unit_ext. intros t _. rewrite Rmult_1_l, <- (IH (slice f k (t + tau k))).
    + apply integral_ext. intros x _. rewrite slice_shift.
      apply (f_equal f), functional_extensionality. intros i. f_equal.
      unfold set_cell. now destruct (Nat.eqb_spec i k) as [->|].
    + continuous.
    + intros l x. rewrite <- (Rplus_0_r (t + tau k)) at 1. now apply slice_periodic.
  - now apply slices_continuous.
  - intros t. apply integral_ext. intros x _.
    rewrite <- (slice_periodic f k t 1 origin x Hperiodic).
    f_equal. apply functional_extensionality. intros i. symmetry. apply Rplus_0_r.
  - discriminate.
Qed.
