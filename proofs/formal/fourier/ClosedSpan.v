(** The continuous members of H_L form a closed algebra, and for L = Z^d it holds every continuous
    function. It is enough to reach the coordinates. With c = cos(pi t) and s = sin(pi t), waves
    give c^2, c s and s = sqrt(1 - c^2), hence c - c^(2n+1). That tends to c in L^2, and t is a
    continuous function of c and s. *)

From Coq Require Import Reals List Lia Lra.
From Coquelicot Require Import Hierarchy RInt RInt_analysis Derive AutoDerive Complex.
From PCNN Require Import Model FourierModel Sums Continuity Integral Lattices Coefficients.
From PCNN Require Import StoneWeierstrass.
Open Scope R_scope.

Lemma squared_error_real d f g :
  squared_error d (as_complex f) (as_complex g) = squared_distance d f g.
Proof. apply integral_ext. intros. unfold as_complex. open_abs2. ring. Qed.

Lemma squared_norm_triangle d f g h : continuous_complex d g -> continuous_complex d h ->
  (forall x, f x = (g x + h x)%C) ->
    squared_norm d f <= 2 * squared_norm d g + 2 * squared_norm d h.
Proof.
  intros Hg Hh E. rewrite (squared_norm_ext d f _ (fun x _ => E x)). unfold squared_norm.
  rewrite <- !integral_scale, <- integral_plus by continuous.
  apply integral_le; [continuous.. | intros; apply abs2_triangle].
Qed.

Section ClosedSpan.
  Variables (d : nat) (L : frequency -> Prop).
  Implicit Types f g p : vector -> C.

  Lemma in_H_ext f g : in_H d L f -> (forall x, f x = g x) -> in_H d L g.
  Proof. now intros H <-%FunctionalExtensionality.functional_extensionality. Qed.

  Lemma trigonometric_in_H p : trigonometric d L p -> in_H d L p.
  Proof.
    intros Hp. split; [now apply (trigonometric_continuous d L)|]. intros eps Heps.
    exists p. split; [exact Hp|]. unfold squared_error. rewrite squared_norm_0; [exact Heps|].
    intros. ring.
  Qed.

  Lemma in_H_limit f : continuous_complex d f ->
    (forall eps, 0 < eps -> exists g, in_H d L g /\ squared_error d f g <= eps) -> in_H d L f.
  Proof.
    intros Hf H. split; [exact Hf|]. intros eps Heps.
    destruct (H (eps / 4)) as (g & [Hg Hspan] & Hfg); [lra|].
    destruct (Hspan (eps / 4)) as (p & Hp & Hgp); [lra|].
    exists p. split; [exact Hp|]. apply trigonometric_continuous in Hp.
    enough (squared_error d f p <= 2 * squared_error d f g + 2 * squared_error d g p) by lra.
    apply squared_norm_triangle; [continuous.. | intros; ring].
  Qed.

  (** The map f -> f g + h is continuous in L^2, since g is bounded. *)
  Lemma in_H_affine f g h : in_H d L f -> continuous_complex d g -> continuous_complex d h ->
    (forall p, trigonometric d L p -> in_H d L (fun x => (p x * g x + h x)%C)) ->
    in_H d L (fun x => (f x * g x + h x)%C).
  Proof.
    intros [Hf Hspan] Hg Hh H. apply in_H_limit; [continuous|]. intros eps Heps.
    destruct (continuous_in_bounded d (fun _ => 0) (fun _ => 1) _ (continuous_abs2 d g Hg))
      as (B & HB & Hbound).
    destruct (Hspan (eps / B)) as (p & Hp & Hclose); [now apply Rdiv_lt_0_compat|].
    eexists. split; [exact (H p Hp)|]. apply trigonometric_continuous in Hp.
    apply Rle_trans with (B * squared_error d f p);
      [|apply Rcomplements.Rlt_div_r in Hclose; lra].
    unfold squared_error, squared_norm. rewrite <- integral_scale by continuous.
    apply integral_le; [continuous..|]. intros x Hx%Hbound.
    replace (f x * g x + h x - (p x * g x + h x))%C with (g x * (f x - p x))%C by ring.
    rewrite abs2_mult. apply Rmult_le_compat_r; [apply abs2_nonneg | split_Rabs; lra].
  Qed.

  Lemma in_H_linear (c : C) f g : in_H d L f -> in_H d L g -> in_H d L (fun x => (c * f x + g x)%C).
  Proof.
    intros Hf Hg. apply (in_H_ext (fun x => (f x * c + g x)%C)); [|intros; ring].
    apply (in_H_affine f (fun _ => c) g Hf); [continuous | apply Hg |]. intros p Hp.
    apply (in_H_ext (fun x => (g x * RtoC 1 + c * p x)%C)); [|intros; ring].
    pose proof (trigonometric_continuous d L p Hp).
    apply (in_H_affine g (fun _ => RtoC 1) _ Hg); [continuous..|]. intros q Hq.
    apply (in_H_ext (fun x => (c * p x + q x)%C)); [|intros; ring].
    now apply trigonometric_in_H, trigonometric_linear.
  Qed.

  Hypothesis HL : subgroup d L.

  Lemma in_H_mult f g : in_H d L f -> in_H d L g -> in_H d L (fun x => (f x * g x)%C).
  Proof.
    intros Hf Hg. apply (in_H_ext (fun x => (f x * g x + RtoC 0)%C)); [|intros; ring].
    apply (in_H_affine f g (fun _ => RtoC 0) Hf); [apply Hg | continuous |]. intros p Hp.
    apply (in_H_ext (fun x => (g x * p x + RtoC 0)%C)); [|intros; ring].
    apply (in_H_affine g p (fun _ => RtoC 0) Hg);
      [now apply (trigonometric_continuous d L) | continuous |].
    intros q Hq. apply (in_H_ext (fun x => (q x * p x)%C)); [|intros; ring].
    now apply trigonometric_in_H, trigonometric_mult.
  Qed.

  Lemma in_H_two_waves (a b : C) k : L k ->
    in_H d L (fun x => (a * wave d k x + (b * wave d (times (-1) k) x + RtoC 0))%C).
  Proof.
    intros Hk. apply trigonometric_in_H. repeat apply trigonometric_term;
      [exact Hk | now apply HL | apply trigonometric_zero].
  Qed.

  Definition real_in_H (f : vector -> R) : Prop := in_H d L (as_complex f).

  Lemma cos_in_H k : L k -> real_in_H (fun x => cos (2 * PI * phase d k x)).
  Proof.
    intros Hk. apply (in_H_ext _ _ (in_H_two_waves (/ 2, 0) (/ 2, 0) k Hk)). intros x.
    rewrite wave_opp. unfold as_complex, wave, ridge, turn. by_parts; field.
  Qed.

  Lemma sin_in_H k : L k -> real_in_H (fun x => sin (2 * PI * phase d k x)).
  Proof.
    intros Hk. apply (in_H_ext _ _ (in_H_two_waves (0, - / 2) (0, / 2) k Hk)). intros x.
    rewrite wave_opp. unfold as_complex, wave, ridge, turn. by_parts; field.
  Qed.

  Lemma real_in_H_limit (f : vector -> R) : continuous_in d f ->
    (forall eps, 0 < eps -> exists g : vector -> R, real_in_H g /\ squared_distance d f g <= eps) ->
    real_in_H f.
  Proof.
    intros Hf H. apply in_H_limit; [continuous|]. intros eps (g & Hg & Hclose)%H.
    exists (as_complex g). now rewrite squared_error_real.
  Qed.

  Theorem H_is_closed_algebra : closed_algebra d real_in_H.
  Proof.
    split.
    - intros f Hf. apply Hf.
    - intros c.
      apply (in_H_ext _ _ (in_H_two_waves (RtoC c) (RtoC 0) origin (subgroup_origin d L HL))).
      intros x. unfold wave at 1, ridge, as_complex. rewrite phase_origin, turn_0. ring.
    - intros f g Hf Hg. apply (in_H_ext _ _ (in_H_linear (RtoC 1) _ _ Hf Hg)).
      intros x. unfold as_complex. by_parts; ring.
    - intros f g Hf Hg. apply (in_H_ext _ _ (in_H_mult _ _ Hf Hg)).
      intros x. unfold as_complex. by_parts; ring.
    - intros f Hf H. apply (real_in_H_limit f Hf). intros eps Heps.
      destruct (H (sqrt eps) (sqrt_lt_R0 eps Heps)) as (g & Hg & Hclose). exists g.
      split; [exact Hg|].
      rewrite <- (pow2_sqrt eps) by lra. apply squared_distance_le; [exact Hf | apply Hg |].
      intros x Hx. rewrite Rabs_minus_sym. auto.
  Qed.

  Theorem in_H_compose m (features : vector -> vector) G :
    (forall j, (j < m)%nat -> real_in_H (fun x => features x j)) -> continuous_complex m G ->
    in_H d L (fun x => G (features x)).
  Proof.
    intros Hfeatures [HRe HIm].
    apply (member_compose d _ H_is_closed_algebra m features Hfeatures) in HRe, HIm.
    apply (in_H_ext _ _ (in_H_linear (0, 1) _ _ HIm HRe)).
    intros x. unfold as_complex, Re, Im. by_parts; ring.
  Qed.
End ClosedSpan.

(** * Completeness *)

Definition cosine_moment (n : nat) : R := RInt (fun t => cos (PI * t) ^ (2 * n)) 0 1.

Lemma cosine_power_continuous n : continuity (fun t => cos (PI * t) ^ n).
Proof.
  apply (continuity_comp (fun t => cos (PI * t)) (fun c => c ^ n)); [reg|].
  apply derivable_continuous, derivable_pow.
Qed.

Lemma wallis n : (2 * INR n + 2) * cosine_moment (S n) = (2 * INR n + 1) * cosine_moment n.
Proof.
  pose proof (pos_INR n). pose proof PI_RGT_0.
  set (c := - (2 * INR n + 1) / (2 * INR n + 2)).
  enough (E : c * cosine_moment n + cosine_moment (S n) = 0).
  { replace (cosine_moment (S n)) with (- c * cosine_moment n) by lra. unfold c. field. lra. }
  unfold cosine_moment. rewrite <- RInt_linear by apply cosine_power_continuous.
  set (F t := cos (PI * t) ^ S (2 * n) * sin (PI * t) / (PI * (2 * INR n + 2))).
  transitivity (F 1 - F 0); [|unfold F; rewrite Rmult_1_r, Rmult_0_r, sin_PI, sin_0; field; lra].
  apply is_RInt_unique, (is_RInt_derive F); intros t _.
  - unfold F, c. replace (2 * S n)%nat with (S (S (2 * n))) by lia.
    replace (2 * INR n) with (INR (2 * n)) by (rewrite mult_INR; reflexivity).
    generalize (2 * n)%nat as m. intros m. pose proof (pos_INR m).
    auto_derive; [exact I|]. change (match m with O => 1 | S _ => INR m + 1 end) with (INR (S m)).
    rewrite S_INR. cbn [pow]. pose proof (sin2 (PI * t)) as E. unfold Rsqr in E. field [E]. lra.
  - apply continuity_pt_filterlim.
    apply continuity_plus; [apply continuity_scal|]; apply cosine_power_continuous.
Qed.

Lemma cosine_moment_bound n : (2 * INR n + 1) * cosine_moment n ^ 2 <= 1.
Proof.
  induction n as [|n IH];
    [replace (cosine_moment 0) with 1 by (symmetry; apply (RInt_unit_const 1)); cbn; lra|].
  pose proof (pos_INR n). rewrite S_INR. apply (Rmult_le_reg_l ((2 * INR n + 2) ^ 2)); [nra|].
  replace (_ * (_ * _)) with ((2 * INR n + 3) * ((2 * INR n + 2) * cosine_moment (S n)) ^ 2)
    by ring.
  rewrite wallis. assert (Hfactor : 0 <= (2 * INR n + 3) * (2 * INR n + 1)) by nra.
  apply (Rmult_le_compat_l _ _ _ Hfactor) in IH. lra.
Qed.

Lemma cosine_moment_small eps : 0 < eps -> exists n, cosine_moment (S (2 * n)) <= eps.
Proof.
  intros Heps. destruct (many_steps (eps ^ 2) 1) as [n Hn]; [now apply pow_lt|].
  exists n. pose proof (cosine_moment_bound (S (2 * n))) as H.
  assert (INR n <= INR (S (2 * n))) by (apply le_INR; lia). pose proof (pos_INR n).
  apply Rnot_lt_le. intros Hlarge. assert (eps ^ 2 <= cosine_moment (S (2 * n)) ^ 2) by nra. nra.
Qed.

Lemma angle_of_half_turn t : 0 <= t <= 1 ->
  / 2 - 2 / PI * atan (cos (PI * t) * / (1 + Rabs (sin (PI * t)))) = t.
Proof.
  intros Ht. pose proof PI_RGT_0. rewrite Rabs_pos_eq by (apply sin_ge_0; nra).
  set (half := PI / 4 - PI * t / 2).
  assert (Hhalf : - (PI / 2) < half < PI / 2) by (unfold half; nra).
  assert (0 < cos half) by now apply cos_gt_0.
  rewrite <- (sin_shift (PI * t)), <- (cos_shift (PI * t)).
  replace (PI / 2 - PI * t) with (2 * half) by (unfold half; field). rewrite sin_2a, cos_2a_cos.
  replace (_ * / (1 + _)) with (tan half) by (unfold tan; field; nra).
  rewrite atan_tan by exact Hhalf. unfold half. field. lra.
Qed.

Section Coordinate.
  Variables (d i : nat) (L : frequency -> Prop).
  Hypotheses (HL : subgroup d L) (Hi : (i < d)%nat) (Haxis : L (axis i)).

  Local Notation A := (real_in_H d L).
  Let HA := H_is_closed_algebra d L HL.
  Let const := member_const d A HA.
  Let mult := member_mult d A HA.
  Let minus := member_minus d A HA.

  Lemma sine_squared_in_H : A (fun x => sin (PI * x i) ^ 2).
  Proof.
    apply (member_ext d A HA (fun x => / 2 * (1 - cos (2 * PI * phase d (axis i) x)))).
    - auto 6 using cos_in_H.
    - intros x. rewrite phase_axis, Rmult_assoc, cos_2a_sin by exact Hi. field.
  Qed.

  Lemma sine_in_H : A (fun x => sin (PI * x i)).
  Proof.
    apply (member_on_cube d A HA (fun x => Rabs (sin (PI * x i)))); [|continuous|].
    - apply (member_abs d A HA); [continuous | exact sine_squared_in_H].
    - intros x Hx. specialize (Hx i Hi). pose proof PI_RGT_0. apply Rabs_pos_eq, sin_ge_0; nra.
  Qed.

  Lemma damped_cosine_in_H n : A (fun x => cos (PI * x i) - cos (PI * x i) ^ S (2 * n)).
  Proof.
    induction n as [|n IH]; [apply (member_ext d A HA _ _ (const 0)); intros; cbn; ring|].
    apply (member_ext d A HA (fun x =>
      (1 - sin (PI * x i) ^ 2) * (cos (PI * x i) - cos (PI * x i) ^ S (2 * n)) -
      - / 2 * sin (2 * PI * phase d (axis i) x) * sin (PI * x i))).
    - auto 7 using sine_in_H, sine_squared_in_H, sin_in_H.
    - intros x. rewrite phase_axis, (Rmult_assoc 2), sin_2a by exact Hi.
      replace (2 * S n)%nat with (S (S (2 * n))) by lia. cbn [pow].
      pose proof (sin2 (PI * x i)) as E. unfold Rsqr in E. field [E].
  Qed.

  Lemma cosine_in_H : A (fun x => cos (PI * x i)).
  Proof.
    apply real_in_H_limit; [continuous|]. intros eps [n Hn]%cosine_moment_small.
    eexists. split; [exact (damped_cosine_in_H n)|].
    unfold cosine_moment in Hn. rewrite <- (integral_of_coordinate d i _ Hi) in Hn.
    eapply Rle_trans; [apply Req_le, integral_ext | exact Hn].
    intros x _. cbv beta. rewrite (Nat.mul_comm 2 (S _)), pow_mult. ring.
  Qed.

  Lemma coordinate_in_H : A (fun x => x i).
  Proof.
    set (G (y : vector) := / 2 - 2 / PI * atan (y 0%nat * / (1 + Rabs (y 1%nat)))).
    set (h (x : vector) (j : nat) := match j with O => cos (PI * x i) | _ => sin (PI * x i) end).
    apply (member_on_cube d A HA (fun x => G (h x))); [|continuous|].
    - apply (member_compose d A HA 2); [intros [|j] _; [exact cosine_in_H | exact sine_in_H]|].
      apply continuous_in_minus, continuous_in_mult, continuous_in_apply, continuous_in_mult;
        try apply continuous_in_const.
      + intros t. apply derivable_continuous_pt, derivable_pt_atan.
      + apply continuous_in_coordinate. lia.
      + apply (continuous_in_apply 2 (fun t => / (1 + Rabs t)));
          [|apply continuous_in_coordinate; lia].
        apply (continuity_inv (fun t => 1 + Rabs t)); [|intros t; split_Rabs; lra].
        apply continuity_plus; [now apply continuity_const | exact Rcontinuity_abs].
    - intros x Hx. now apply angle_of_half_turn, Hx.
  Qed.
End Coordinate.

Theorem waves_are_complete d f : continuous_complex d f -> in_H d (in_Zd d) f.
Proof.
  apply (in_H_compose d _ (Zd_subgroup d) d (fun x => x)).
  intros. apply coordinate_in_H; auto using Zd_subgroup, axis_in_Zd.
Qed.
