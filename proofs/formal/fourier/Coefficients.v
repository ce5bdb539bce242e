(** Waves are orthonormal, so Fourier sums are orthogonal projections: Pythagoras and Bessel. *)

From Coq Require Import Reals List Lia Lra Classical FunctionalExtensionality.
From Coquelicot Require Import RInt Complex.
From PCNN Require Import Model FourierModel Sums Continuity Integral Lattices Torus Totals.
Open Scope R_scope.

(** * Complex numbers *)

Ltac by_parts := apply injective_projections; cbn [Cplus Cminus Copp Cmult Cconj RtoC fst snd].

Ltac open_abs2 := unfold abs2, Re, Im; cbn [Cplus Cminus Copp Cmult Cconj RtoC fst snd].

Lemma abs2_nonneg z : 0 <= abs2 z.
Proof. apply Rplus_le_le_0_compat; apply pow2_ge_0. Qed.

Lemma abs2_real (t : R) : abs2 t = t ^ 2.
Proof. open_abs2. ring. Qed.

Lemma abs2_positive z : 0 < abs2 z <-> z <> RtoC 0.
Proof.
  split; [intros H ->; rewrite abs2_real in H; lra|].
  intros Hz. apply Rnot_le_lt. unfold abs2, Re, Im. intros H. apply Hz. by_parts; nra.
Qed.

Lemma abs2_mult z w : abs2 (z * w)%C = abs2 z * abs2 w.
Proof. open_abs2. ring. Qed.

Lemma abs2_triangle z w : abs2 (z + w)%C <= 2 * abs2 z + 2 * abs2 w.
Proof. pose proof (abs2_nonneg (z - w)%C) as H. revert H. open_abs2. lra. Qed.

Lemma turn_plus s t : turn (s + t) = (turn s * turn t)%C.
Proof. unfold turn. rewrite Rmult_plus_distr_l, cos_plus, sin_plus. by_parts; ring. Qed.

Lemma turn_conj t : Cconj (turn t) = turn (- t).
Proof. unfold turn. now rewrite <- Ropp_mult_distr_r, cos_neg, sin_neg. Qed.

Lemma turn_0 : turn 0 = RtoC 1.
Proof. unfold turn. now rewrite Rmult_0_r, cos_0, sin_0. Qed.

Lemma turn_periodic t : turn (t + 1) = turn t.
Proof.
  rewrite turn_plus. unfold turn at 2. rewrite Rmult_1_r, cos_2PI, sin_2PI. by_parts; ring.
Qed.

Lemma turn_half t : turn (t + / 2) = (- turn t)%C.
Proof.
  unfold turn. replace (2 * PI * (t + / 2)) with (2 * PI * t + PI) by field.
  now rewrite neg_cos, neg_sin.
Qed.

Lemma turn_is_1 t : turn t = RtoC 1 <-> integer t.
Proof.
  split; [|intros H; now rewrite <- (Rplus_0_l t), (integer_shift turn turn_periodic), turn_0].
  intros [= Hcos _]. rewrite Rmult_assoc, cos_2a_sin in Hcos.
  destruct (sin_eq_0_0 (PI * t)) as [z Hz]; [nra|].
  exists z. apply (Rmult_eq_reg_l PI); [lra | exact PI_neq0].
Qed.

Lemma abs2_turn t : abs2 (turn t) = 1.
Proof. rewrite <- (sin2_cos2 (2 * PI * t)). unfold turn, Rsqr. open_abs2. ring. Qed.

Lemma wave_add d k l x : wave d (add k l) x = (wave d k x * wave d l x)%C.
Proof. unfold wave, ridge. now rewrite phase_add, turn_plus. Qed.

Lemma wave_opp d k x : wave d (times (-1) k) x = Cconj (wave d k x).
Proof. unfold wave, ridge. rewrite phase_times, turn_conj. f_equal. ring. Qed.

Lemma wave_periodic d k : periodic (wave d k).
Proof. apply ridge_periodic, turn_periodic. Qed.

(** * Continuity *)

Section Continuity.
  Variable d : nat.
  Implicit Types (f g : vector -> C) (h : vector -> R).

  Lemma continuous_Re f : continuous_complex d f -> continuous_in d (fun x => Re (f x)).
  Proof. now intros []. Qed.

  Lemma continuous_Im f : continuous_complex d f -> continuous_in d (fun x => Im (f x)).
  Proof. now intros []. Qed.

  Lemma continuous_abs2 f : continuous_complex d f -> continuous_in d (fun x => abs2 (f x)).
  Proof. intros []. unfold abs2. continuous. Qed.

  Lemma continuous_constant (z : C) : continuous_complex d (fun _ => z).
  Proof. split; continuous. Qed.

  Lemma continuous_real h : continuous_in d h -> continuous_complex d (as_complex h).
  Proof. split; [assumption | apply (continuous_in_const d 0)]. Qed.

  Local Ltac both_parts := unfold continuous_complex, Re, Im; cbn; intuition continuous.

  Lemma continuous_Cplus f g :
    continuous_complex d f -> continuous_complex d g ->
      continuous_complex d (fun x => (f x + g x)%C).
  Proof. both_parts. Qed.

  Lemma continuous_Cminus f g :
    continuous_complex d f -> continuous_complex d g ->
      continuous_complex d (fun x => (f x - g x)%C).
  Proof. both_parts. Qed.

  Lemma continuous_Cmult f g :
    continuous_complex d f -> continuous_complex d g ->
      continuous_complex d (fun x => (f x * g x)%C).
  Proof. both_parts. Qed.

  Lemma continuous_Cconj f : continuous_complex d f -> continuous_complex d (fun x => Cconj (f x)).
  Proof. both_parts. Qed.

  Lemma continuous_cos h : continuous_in d h -> continuous_in d (fun x => cos (h x)).
  Proof. apply continuous_in_apply, continuity_cos. Qed.

  Lemma continuous_sin h : continuous_in d h -> continuous_in d (fun x => sin (h x)).
  Proof. apply continuous_in_apply, continuity_sin. Qed.

  Lemma continuous_phase k : continuous_in d (phase d k).
  Proof. apply continuous_in_dot. Qed.

  Lemma continuous_ridge phi u : on_circle phi -> continuous_complex d (ridge d phi u).
  Proof.
    intros (HRe & HIm & _).
    split; [apply (continuous_in_apply d _ _ HRe) | apply (continuous_in_apply d _ _ HIm)];
      apply continuous_phase.
  Qed.

  Lemma turn_on_circle : on_circle turn.
  Proof. split; [|split]; [cbn; reg.. | exact turn_periodic]. Qed.

  Lemma continuous_wave k : continuous_complex d (wave d k).
  Proof. apply continuous_ridge, turn_on_circle. Qed.
End Continuity.

#[export] Hint Resolve continuous_Re continuous_Im continuous_abs2 continuous_constant
  continuous_real continuous_Cplus continuous_Cminus continuous_Cmult continuous_Cconj
  continuous_cos continuous_sin continuous_phase continuous_ridge continuous_wave : continuous.

(** * Integrals and coefficients *)

Lemma complex_integral_ext d f g :
  (forall x, unit_cube d x -> f x = g x) -> complex_integral d f = complex_integral d g.
Proof. intros H. unfold complex_integral. f_equal; apply integral_ext; now intros x ->%H. Qed.

Lemma complex_integral_const d z : complex_integral d (fun _ => z) = z.
Proof. unfold complex_integral. rewrite !integral_const. now destruct z. Qed.

Lemma integral_linear_3 d a b f g h : continuous_in d f -> continuous_in d g -> continuous_in d h ->
  integral d (fun x => a * f x + (b * g x + h x)) =
    a * integral d f + b * integral d g + integral d h.
Proof. intros. rewrite !integral_linear by continuous. ring. Qed.

Lemma complex_integral_linear d a f g : continuous_complex d f -> continuous_complex d g ->
  complex_integral d (fun x => (a * f x + g x)%C) =
    (a * complex_integral d f + complex_integral d g)%C.
Proof.
  intros [] []. unfold complex_integral. by_parts; [unfold Rminus; rewrite Ropp_mult_distr_l|];
    rewrite <- integral_linear_3 by assumption; apply integral_ext; intros; open_abs2; ring.
Qed.

Lemma coefficient_ext d f g k :
  (forall x, unit_cube d x -> f x = g x) -> coefficient d f k = coefficient d g k.
Proof. intros H. apply complex_integral_ext. now intros x ->%H. Qed.

Lemma coefficient_zero d k : coefficient d (fun _ => RtoC 0) k = RtoC 0.
Proof.
  rewrite <- (complex_integral_const d (RtoC 0)) at 1. apply complex_integral_ext. intros.
  apply Cmult_0_l.
Qed.

Lemma coefficient_linear d a f g k : continuous_complex d f -> continuous_complex d g ->
  coefficient d (fun x => (a * f x + g x)%C) k = (a * coefficient d f k + coefficient d g k)%C.
Proof.
  intros. unfold coefficient. rewrite <- complex_integral_linear by continuous.
  apply complex_integral_ext. intros. ring.
Qed.

Lemma coefficient_minus d f g k : continuous_complex d f -> continuous_complex d g ->
  coefficient d (fun x => (f x - g x)%C) k = (coefficient d f k - coefficient d g k)%C.
Proof.
  intros. rewrite (coefficient_ext d _ (fun x => (- RtoC 1 * g x + f x)%C)) by (intros; ring).
  rewrite coefficient_linear by assumption. ring.
Qed.

Lemma coefficient_same_wave d k : coefficient d (wave d k) k = RtoC 1.
Proof.
  rewrite <- (complex_integral_const d (RtoC 1)). apply complex_integral_ext. intros x _.
  unfold wave, ridge. now rewrite turn_conj, <- turn_plus, Rplus_opp_r, turn_0.
Qed.

(** Half a turn keeps the mean, and changes its sign. *)
Lemma mean_zero d u (g : R -> R) : continuity g -> (forall t, g (t + / 2) = - g t) ->
  (exists i, (i < d)%nat /\ u i <> 0%Z) -> integral d (fun x => g (phase d u x)) = 0.
Proof.
  intros Hg Hhalf Hu.
  assert (Hperiodic : forall t, g (t + 1) = g t).
  { intros t. replace (t + 1) with (t + / 2 + / 2) by field. rewrite !Hhalf. ring. }
  pose proof (integral_ridge g Hg Hperiodic d u Hu 0) as E.
  rewrite <- (integral_ridge g Hg Hperiodic d u Hu (/ 2)) in E.
  rewrite (integral_ext d _ (fun x => g (phase d u x))) in E by (intros; now rewrite Rplus_0_r).
  rewrite (integral_ext d (fun x => g (_ + _)) (fun x => -1 * g (phase d u x))),
    integral_scale in E.
  - lra.
  - apply continuous_in_apply; continuous.
  - intros. rewrite Hhalf. ring.
Qed.

Lemma coefficient_other_wave d k l : in_Zd d k -> in_Zd d l -> k <> l ->
  coefficient d (wave d k) l = RtoC 0.
Proof.
  intros Hk Hl Hne. destruct (frequencies_differ d k l Hk Hl Hne) as (i & Hi & Hdiffer).
  unfold coefficient. rewrite (complex_integral_ext d _ (wave d (add k (times (-1) l))))
    by (intros; now rewrite wave_add, wave_opp).
  destruct turn_on_circle as (HRe & HIm & _).
  apply injective_projections; [apply (mean_zero d _ _ HRe) | apply (mean_zero d _ _ HIm)];
    solve [intros; now rewrite turn_half | exists i; unfold add, times; lia].
Qed.

(** * Trigonometric polynomials *)

Section Trigonometric.
  Variable d : nat.
  Implicit Types (K L : frequency -> Prop) (p q : vector -> C).

  Lemma trigonometric_ext K p q :
    (forall x, p x = q x) -> trigonometric d K p -> trigonometric d K q.
  Proof. now intros ->%functional_extensionality. Qed.

  Lemma trigonometric_continuous K p : trigonometric d K p -> continuous_complex d p.
  Proof. induction 1; continuous. Qed.

  Lemma trigonometric_periodic K p : trigonometric d K p -> periodic p.
  Proof.
    induction 1 as [|a k p _ _ IH]; intros l x; [reflexivity|]. now rewrite IH, wave_periodic.
  Qed.

  Lemma trigonometric_weaken K L p :
    (forall k, K k -> L k) -> trigonometric d K p -> trigonometric d L p.
  Proof. induction 2; constructor; auto. Qed.

  Lemma trigonometric_linear K c p q :
    trigonometric d K p -> trigonometric d K q -> trigonometric d K (fun x => (c * p x + q x)%C).
  Proof.
    intros Hp Hq. induction Hp as [|a k p Hk _ IH].
    - apply (trigonometric_ext K q); [intros; ring | exact Hq].
    - eapply trigonometric_ext; [|exact (trigonometric_term d K (c * a)%C k _ Hk IH)].
      intros x. cbv beta. ring.
  Qed.

  Lemma trigonometric_mult L p q : subgroup d L ->
    trigonometric d L p -> trigonometric d L q -> trigonometric d L (fun x => (p x * q x)%C).
  Proof.
    intros HL Hp Hq. induction Hp as [|a k p Hk _ IH].
    { eapply trigonometric_ext; [|apply trigonometric_zero]. intros x. cbv beta. ring. }
    apply (trigonometric_ext L (fun x => (a * (wave d k x * q x) + p x * q x)%C)); [intros; ring|].
    apply trigonometric_linear; [|exact IH]. clear IH. induction Hq as [|b l q Hl _ IH].
    - eapply trigonometric_ext; [|apply trigonometric_zero]. intros x. cbv beta. ring.
    - eapply trigonometric_ext;
        [|exact (trigonometric_term d L b _ _ (subgroup_add d L HL k l Hk Hl) IH)].
      intros x. cbv beta. rewrite wave_add. ring.
  Qed.

  Lemma trigonometric_finite L p : trigonometric d L p ->
    exists K : list frequency, finite_subset L K /\ trigonometric d (fun k => In k K) p.
  Proof.
    induction 1 as [|a k p Hk _ (K & HK & IH)].
    - exists nil. split; [apply finite_subset_nil | constructor].
    - destruct (classic (In k K)); [exists K; split; [exact HK | now constructor]|].
      exists (k :: K). split; [now rewrite finite_subset_cons|].
      constructor; [apply in_eq|]. revert IH. apply trigonometric_weaken. intros. now right.
  Qed.

  Lemma trigonometric_frequencies K p : (forall k, K k -> in_Zd d k) ->
    trigonometric d K p -> frequencies_in d K p.
  Proof.
    intros HK Hp l Hl Houtside. induction Hp as [|a k p Hk Hp IH]; [apply coefficient_zero|].
    apply trigonometric_continuous in Hp. rewrite coefficient_linear, IH by continuous.
    rewrite coefficient_other_wave; [ring | auto | exact Hl | now intros ->].
  Qed.

  Definition wave_sum (a : frequency -> C) (K : list frequency) (x : vector) : C :=
    fold_right (fun k rest => (a k * wave d k x + rest)%C) (RtoC 0) K.

  Lemma wave_sum_cons a k (K : list frequency) :
    wave_sum a (k :: K) = fun x => (a k * wave d k x + wave_sum a K x)%C.
  Proof. reflexivity. Qed.

  Lemma wave_sum_trigonometric a (K : list frequency) L :
    (forall k, In k K -> L k \/ a k = RtoC 0) -> trigonometric d L (wave_sum a K).
  Proof.
    induction K as [|k K IH]; intros H; [constructor|]. rewrite wave_sum_cons.
    destruct (H k (in_eq _ _)) as [Hk | ->];
      [constructor | apply (trigonometric_ext L (wave_sum a K)); [intros; ring|]];
        auto using in_cons.
  Qed.

  Lemma continuous_wave_sum a (K : list frequency) : continuous_complex d (wave_sum a K).
  Proof. apply (trigonometric_continuous (fun _ => True)), wave_sum_trigonometric. auto. Qed.

  Lemma continuous_fourier_sum f (K : list frequency) : continuous_complex d (fourier_sum d f K).
  Proof. apply continuous_wave_sum. Qed.

  Lemma coefficient_wave_sum_outside a (K : list frequency) k :
    finite_subset (in_Zd d) K -> in_Zd d k -> ~ In k K -> coefficient d (wave_sum a K) k = RtoC 0.
  Proof.
    intros [_ HK]. apply (trigonometric_frequencies _ _ HK), wave_sum_trigonometric. auto.
  Qed.

  Lemma coefficient_wave_sum a (K : list frequency) k :
    finite_subset (in_Zd d) K -> In k K -> coefficient d (wave_sum a K) k = a k.
  Proof.
    induction K as [|l K IH]; [contradiction|]. intros (Hl & Hnew & HK)%finite_subset_cons Hk.
    rewrite wave_sum_cons, coefficient_linear by auto using continuous_wave, continuous_wave_sum.
    destruct Hk as [->|Hk].
    - rewrite coefficient_same_wave, coefficient_wave_sum_outside by assumption. ring.
    - rewrite IH, coefficient_other_wave; try assumption; [ring | now apply HK | now intros ->].
  Qed.
End Trigonometric.

#[export] Hint Resolve continuous_fourier_sum : continuous.

(** * Norms *)

Lemma squared_norm_ext d f g :
  (forall x, unit_cube d x -> f x = g x) -> squared_norm d f = squared_norm d g.
Proof. intros H. apply integral_ext. now intros x ->%H. Qed.

Lemma squared_norm_nonneg d f : continuous_complex d f -> 0 <= squared_norm d f.
Proof. intros. apply integral_nonneg; [continuous | intros; apply abs2_nonneg]. Qed.

Lemma squared_norm_0 d f : (forall x, unit_cube d x -> f x = RtoC 0) -> squared_norm d f = 0.
Proof.
  intros H. rewrite <- (integral_const d 0). apply integral_ext. intros x ->%H. rewrite abs2_real.
  ring.
Qed.

Lemma squared_norm_add_wave d a k f : continuous_complex d f ->
  squared_norm d (fun x => (a * wave d k x + f x)%C) =
  squared_norm d f + abs2 (a + coefficient d f k)%C - abs2 (coefficient d f k).
Proof.
  intros Hf. set (g x := (f x * Cconj (wave d k x))%C).
  assert (continuous_complex d g) by (unfold g; continuous).
  transitivity
    (integral d (fun x => 2 * Re a * Re (g x) + (2 * Im a * Im (g x) + (abs2 (f x) + abs2 a)))).
  - apply integral_ext. intros x _.
    rewrite <- (Rmult_1_r (abs2 a)), <- (abs2_turn (phase d k x)). unfold g, wave, ridge.
    open_abs2. ring.
  - rewrite integral_linear_3, integral_plus, integral_const by continuous.
    change (coefficient d f k) with (complex_integral d g). fold (squared_norm d f).
    unfold complex_integral. open_abs2. ring.
Qed.

Lemma pythagoras d K p r : trigonometric d K p -> continuous_complex d r ->
  (forall k, K k -> coefficient d r k = RtoC 0) ->
  squared_norm d (fun x => (p x + r x)%C) = squared_norm d p + squared_norm d r.
Proof.
  intros Hp Hr Horthogonal. induction Hp as [|a k p Hk Hp IH].
  { rewrite (squared_norm_0 d (fun _ => RtoC 0)), Rplus_0_l by reflexivity.
    apply squared_norm_ext. intros. ring. }
  apply trigonometric_continuous in Hp.
  rewrite (squared_norm_ext d _ (fun x => (a * wave d k x + (p x + r x))%C)) by (intros; ring).
  rewrite !squared_norm_add_wave, IH by continuous.
  rewrite (coefficient_ext d _ (fun x => (RtoC 1 * p x + r x)%C)) by (intros; ring).
  rewrite coefficient_linear, Horthogonal, Cmult_1_l, Cplus_0_r by assumption. ring.
Qed.

Section Bessel.
  Variables (d : nat) (f : vector -> C).
  Hypothesis Hf : continuous_complex d f.

  Definition energy (k : frequency) : R := abs2 (coefficient d f k).

  Lemma fourier_sum_error K : finite_subset (in_Zd d) K ->
    squared_error d f (fourier_sum d f K) = squared_norm d f - total energy K.
  Proof.
    unfold squared_error. induction K as [|k K IH].
    { intros _. cbn. rewrite Rminus_0_r. apply squared_norm_ext. intros. ring. }
    intros (Hk & Hnew & HK)%finite_subset_cons.
    rewrite (squared_norm_ext d _
               (fun x => (- coefficient d f k * wave d k x + (f x - fourier_sum d f K x))%C))
      by (intros; unfold fourier_sum; cbn [fold_right]; ring).
    rewrite squared_norm_add_wave, IH, coefficient_minus, total_cons by continuous.
    change (fourier_sum d f) with (wave_sum d (coefficient d f)).
    rewrite coefficient_wave_sum_outside by assumption. unfold energy. open_abs2. ring.
  Qed.

  Lemma bessel K : finite_subset (in_Zd d) K -> total energy K <= squared_norm d f.
  Proof.
    intros E%fourier_sum_error.
    enough (0 <= squared_error d f (fourier_sum d f K)) by lra. apply squared_norm_nonneg.
    continuous.
  Qed.

  Lemma fourier_sum_is_best K p :
    finite_subset (in_Zd d) K -> trigonometric d (fun k => In k K) p ->
    squared_error d f (fourier_sum d f K) <= squared_error d f p.
  Proof.
    intros HK Hp. set (q x := (- RtoC 1 * p x + fourier_sum d f K x)%C).
    assert (Hq : trigonometric d (fun k => In k K) q)
      by (apply trigonometric_linear, wave_sum_trigonometric; auto).
    unfold squared_error.
    rewrite (squared_norm_ext d (fun x => (f x - p x)%C)
      (fun x => (q x + (f x - fourier_sum d f K x))%C))
      by (intros; unfold q; ring).
    rewrite (pythagoras d _ q _ Hq).
    - apply trigonometric_continuous, squared_norm_nonneg in Hq. lra.
    - continuous.
    - intros k Hk. rewrite coefficient_minus by continuous.
      change (fourier_sum d f) with (wave_sum d (coefficient d f)).
      rewrite coefficient_wave_sum by assumption. ring.
  Qed.
End Bessel.
