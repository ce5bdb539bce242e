(** A uniformly closed algebra of continuous functions on the cube holds every continuous function
    of its members. An iteration gives absolute values, these give ramps, and ramps glue together
    the slices of a function, one argument at a time. *)

From Coq Require Import Reals Lia Lra.
From PCNN Require Import Model Sums Continuity Integral.
Open Scope R_scope.

Record closed_algebra (d : nat) (A : (vector -> R) -> Prop) : Prop := {
  member_continuous : forall f, A f -> continuous_in d f;
  member_const : forall c, A (fun _ => c);
  member_plus : forall f g, A f -> A g -> A (fun x => f x + g x);
  member_mult : forall f g, A f -> A g -> A (fun x => f x * g x);
  member_limit : forall f, continuous_in d f ->
    (forall eps, 0 < eps -> exists g, A g /\ forall x, unit_cube d x -> Rabs (f x - g x) <= eps) ->
    A f }.

Lemma continuous_abs d f : continuous_in d f -> continuous_in d (fun x => Rabs (f x)).
Proof. apply continuous_in_apply, Rcontinuity_abs. Qed.
#[export] Hint Resolve continuous_abs : continuous.

Lemma many_steps step length : 0 < step -> exists n, length < INR n * step.
Proof.
  intros H. destruct (Rcomplements.nfloor_ex (Rmax 0 (length / step)) (Rmax_l _ _)) as [n Hn].
  exists (S n). apply Rcomplements.Rlt_div_l; [exact H|].
  pose proof (Rmax_r 0 (length / step)). rewrite S_INR. lra.
Qed.

(** The step p + c (y^2 - p^2) climbs towards y, by a fixed amount until it is within eps. *)
Lemma square_root_step c y p eps : 0 < c -> 0 < eps -> 2 * c * y <= 1 -> 0 <= p <= y ->
  p <= p + c * (y ^ 2 - p * p) <= y /\ (y - eps <= p \/ c * eps ^ 2 <= c * (y ^ 2 - p * p)).
Proof.
  intros Hc Heps Hy Hp. assert (0 <= c * (y + p) <= 1) by nra. split; [nra|].
  destruct (Rle_lt_dec (y - eps) p); [now left | right]. apply Rmult_le_compat_l; nra.
Qed.

Section ClosedAlgebra.
  Variables (d : nat) (A : (vector -> R) -> Prop).
  Hypothesis HA : closed_algebra d A.

  Lemma member_on_cube f g :
    A f -> continuous_in d g -> (forall x, unit_cube d x -> f x = g x) -> A g.
  Proof.
    intros Hf Hg E. apply (member_limit d A HA g Hg). intros eps Heps. exists f.
    split; [exact Hf|]. intros x ->%E. split_Rabs; lra.
  Qed.

  Lemma member_ext f g : A f -> (forall x, f x = g x) -> A g.
  Proof.
    intros Hf E. apply (member_on_cube f); auto. now apply (continuous_in_ext d f), HA.
  Qed.

  Let const := member_const d A HA.
  Let plus := member_plus d A HA.
  Let mult := member_mult d A HA.

  Lemma member_minus f g : A f -> A g -> A (fun x => f x - g x).
  Proof. intros. apply (member_ext (fun x => f x + -1 * g x)); [auto | intros; ring]. Qed.

  Lemma member_abs f : continuous_in d f -> A (fun x => f x ^ 2) -> A (fun x => Rabs (f x)).
  Proof.
    intros Hf Hsquare. apply (member_limit d A HA); [continuous|]. intros eps Heps.
    destruct (continuous_in_bounded d (fun _ => 0) (fun _ => 1) f Hf) as (B & HB & Hbound).
    set (c := / (2 * B)). assert (Hc : 0 < c) by (apply Rinv_0_lt_compat; lra).
    assert (2 * c * B = 1) by (unfold c; field; lra).
    assert (Hclimb : forall n, exists p, A p /\ forall x, unit_cube d x ->
      0 <= p x <= Rabs (f x) /\ (Rabs (f x) - eps <= p x \/ INR n * (c * eps ^ 2) <= p x)).
    { induction n as [|n (p & Hp & IH)].
      - exists (fun _ => 0). split; [auto|]. intros x _. pose proof (Rabs_pos (f x)). cbn. lra.
      - exists (fun x => p x + c * (f x ^ 2 - p x * p x)). split; [auto using member_minus|].
        intros x Hx. destruct (IH x Hx) as [Hbelow Hprogress]. specialize (Hbound x Hx).
        assert (Hsmall : 2 * c * Rabs (f x) <= 1) by (clear IH Hprogress; nra).
        pose proof (square_root_step c _ _ eps Hc Heps Hsmall Hbelow).
        rewrite S_INR, <- (pow2_abs (f x)). lra. }
    destruct (many_steps (c * eps ^ 2) B) as [n Hn]; [now apply Rmult_lt_0_compat, pow_lt|].
    destruct (Hclimb n) as (p & Hp & Hclose). exists p. split; [exact Hp|].
    intros x Hx. specialize (Hclose x Hx). specialize (Hbound x Hx). rewrite Rabs_pos_eq; lra.
  Qed.

  Lemma member_relu f : A f -> A (fun x => relu (f x)).
  Proof.
    intros Hf. apply (member_ext (fun x => / 2 * (f x + Rabs (f x)))).
    - apply mult, plus, member_abs; auto; [now apply HA|].
      apply (member_ext (fun x => f x * f x)); [auto | intros; ring].
    - intros x. pose proof (relu_cases (f x)). split_Rabs; lra.
  Qed.

  (** A ramp in h passes from g, which is close below a, to g', which is close near a. *)
  Lemma glue (f g g' h : vector -> R) a delta eps : A g -> A g' -> A h -> 0 < delta ->
    (forall x, unit_cube d x -> h x <= a -> Rabs (f x - g x) <= eps) ->
    (forall x, unit_cube d x -> a - delta <= h x <= a + delta -> Rabs (f x - g' x) <= eps) ->
    exists glued, A glued /\
      forall x, unit_cube d x -> h x <= a + delta -> Rabs (f x - glued x) <= eps.
  Proof.
    intros Hg Hg' Hh Hdelta Hbelow Hnear.
    set (ramp x := / delta * (relu (h x - (a - delta)) - relu (h x - a))).
    assert (A ramp) by (unfold ramp; auto 6 using member_minus, member_relu).
    exists (fun x => g x + ramp x * (g' x - g x)). split; [auto using member_minus|].
    intros x Hx Hhx. specialize (Hbelow x Hx). specialize (Hnear x Hx).
    assert (E : delta * ramp x = relu (h x - (a - delta)) - relu (h x - a))
      by (unfold ramp; field; lra).
    destruct (Rle_lt_dec (h x) (a - delta)); [|destruct (Rle_lt_dec (h x) a)].
    - rewrite !relu_kill in E by lra. replace (ramp x) with 0 by nra.
      rewrite Rmult_0_l, Rplus_0_r. apply Hbelow. lra.
    - rewrite relu_pass, relu_kill in E by lra.
      assert (0 <= ramp x <= 1) by (clear Hbelow Hnear; nra).
      assert (Hboth : Rabs (f x - g x) <= eps /\ Rabs (f x - g' x) <= eps) by lra.
      rewrite !Rcomplements.Rabs_le_between in *. clear E Hbelow Hnear. nra.
    - rewrite !relu_pass in E by lra. replace (ramp x) with 1 by nra.
      rewrite Rmult_1_l, Rplus_minus. apply Hnear. lra.
  Qed.

  Theorem member_compose m (h : vector -> vector) : (forall j, (j < m)%nat -> A (fun x => h x j)) ->
    forall G, continuous_in m G -> A (fun x => G (h x)).
  Proof.
    induction m as [|m IH]; intros Hh G HG.
    { apply (member_ext _ _ (const (G (fun _ => 0)))). intros x.
      apply (continuous_in_reads 0 G _ _ HG). lia. }
    assert (Hcontinuous : forall j, (j < S m)%nat -> continuous_in d (fun x => h x j))
      by (intros; now apply HA, Hh).
    apply (member_limit d A HA); [now apply (continuous_in_compose d (S m))|]. intros eps Heps.
    assert (exists B, forall x, unit_cube d x ->
      box (S m) (fun _ => - B) (fun _ => B) (h x)) as [B HB].
    { destruct (continuous_in_bounded d (fun _ => 0) (fun _ => 1) (fun x => norm_1 (S m) (h x)))
        as (B & _ & HB); [apply (continuous_in_sum d (S m) (fun j x => Rabs (h x j))); continuous|].
      exists B. intros x Hx%HB j Hj%(entry_le_norm_1 (S m) (h x)). split_Rabs; lra. }
    destruct (continuous_in_uniformly (S m) (fun _ => - B) (fun _ => B) G eps HG Heps)
      as (delta & Hdelta & Hnear).
    assert (Hslice : forall a, A (fun x => slice G m a (h x)))
      by (intros; apply IH; [auto | continuous]).
    assert (Hclose : forall a x, unit_cube d x -> a - delta / 2 <= h x m <= a + delta / 2 ->
                     Rabs (G (h x) - slice G m a (h x)) <= eps).
    { intros a x Hx Ha. rewrite Rabs_minus_sym. apply Rlt_le, Hnear; [now apply HB|].
      intros j _. unfold set_cell. destruct (Nat.eqb_spec j m) as [->|]; split_Rabs; lra. }
    assert (Hsweep : forall n, exists g, A g /\ forall x, unit_cube d x ->
                     h x m <= - B + INR n * (delta / 2) -> Rabs (G (h x) - g x) <= eps).
    { induction n as [|n (g & Hg & Hbelow)].
      - exists (fun x => slice G m (- B) (h x)). split; [apply Hslice|]. intros x Hx Hlow.
        apply (Hclose _ x Hx). pose proof (HB x Hx m (Nat.lt_succ_diag_r m)). cbn in *. lra.
      - rewrite S_INR, Rmult_plus_distr_r, Rmult_1_l, <- Rplus_assoc.
        apply (glue _ g _ _ _ _ _ Hg (Hslice (- B + INR n * (delta / 2)))); auto. lra. }
    destruct (many_steps (delta / 2) (2 * B)) as [n Hn]; [lra|].
    destruct (Hsweep n) as (g & Hg & H). exists g. split; [exact Hg|]. intros x Hx.
    apply (H x Hx). pose proof (HB x Hx m (Nat.lt_succ_diag_r m)). cbv beta in *. lra.
  Qed.
End ClosedAlgebra.
