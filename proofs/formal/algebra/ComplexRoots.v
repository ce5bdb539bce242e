(** The fundamental theorem of algebra. The modulus of a polynomial that is not constant has a
    minimum, and near any point where it is not 0 it takes smaller values. *)

From Coq Require Import Reals List Lia Lra Classical.
From Coquelicot Require Import Complex.
From PCNN Require Import Model Extrema ComplexNumbers.
Import ListNotations.
Open Scope R_scope.

Fixpoint horner (p : list C) (z : C) : C :=
  match p with [] => RtoC 0 | a :: q => (a + z * horner q z)%C end.

Definition is_constant (p : list C) : Prop := forall y z, horner p y = horner p z.

(** * Division, continuity and growth *)

Lemma divide_at p y : exists q, length q = pred (length p) /\
  forall z, horner p z = (horner p y + (z - y) * horner q z)%C.
Proof.
  induction p as [|a p (q & Hlength & IH)].
  - exists []. split; [reflexivity|]. intros; simpl; ring.
  - destruct p as [|b p]; [exists []; split; [reflexivity | intros; simpl; ring]|].
    exists (horner (b :: p) y :: q). split; [simpl in *; lia|].
    intros z. generalize dependent (b :: p). intros r _ IH. simpl. rewrite (IH z). ring.
Qed.

Lemma horner_bounded p r : exists B, 0 < B /\ forall z, Cmod z <= r -> Cmod (horner p z) <= B.
Proof.
  induction p as [|a p (B & HB & IH)].
  - exists 1. split; [lra|]. intros. simpl. rewrite Cmod_0. lra.
  - exists (1 + Cmod a + Rabs r * B).
    pose proof (Cmod_ge_0 a). pose proof (Rabs_pos r). pose proof (Rle_abs r). split; [nra|].
    intros z Hz. simpl. eapply Rle_trans; [apply Cmod_triangle|]. rewrite Cmod_mult.
    enough (Cmod z * Cmod (horner p z) <= Rabs r * B) by lra.
    apply Rmult_le_compat; auto using Cmod_ge_0. lra.
Qed.

Lemma horner_continuous p y eps : 0 < eps -> exists delta, 0 < delta /\
  forall z, Cmod (z - y)%C < delta -> Cmod (horner p z - horner p y)%C < eps.
Proof.
  intros Heps. destruct (divide_at p y) as (q & _ & Hq).
  destruct (horner_bounded q (Cmod y + 1)) as (B & HB & Hbound).
  exists (Rmin 1 (eps / B)). split; [apply Rmin_pos; [lra | now apply Rdiv_lt_0_compat]|].
  intros z Hz. apply Rmin_Rgt in Hz as [Hone Hsmall].
  replace (horner p z - horner p y)%C with ((z - y) * horner q z)%C by (rewrite (Hq z); ring).
  assert (Cmod (horner q z) <= B).
  { apply Hbound. replace z with (y + (z - y))%C by ring.
    pose proof (Cmod_triangle y (z - y)%C). lra. }
  rewrite Cmod_mult. replace eps with (eps / B * B) by (field; lra).
  pose proof (Cmod_ge_0 (z - y)%C). nra.
Qed.

Lemma constant_or_growing p :
  is_constant p \/ forall B, exists r, forall z, r <= Cmod z -> B <= Cmod (horner p z).
Proof.
  induction p as [|a p IH]; [now left|].
  assert (H : (forall z, horner p z = 0) \/
    exists c r, 0 < c /\ forall z, r <= Cmod z -> c <= Cmod (horner p z)).
  { destruct IH as [Hconstant|Hgrowing].
    - destruct (classic (horner p 0 = 0)) as [E|E]; [left; intros; now rewrite (Hconstant z 0)|].
      right. exists (Cmod (horner p 0)), 0. split; [now apply Cmod_gt_0|].
      intros. rewrite (Hconstant z 0). lra.
    - right. destruct (Hgrowing 1) as [r Hr]. exists 1, r. split; [lra|exact Hr]. }
  destruct H as [Hzero | (c & r & Hc & H)]; [left; intros y z; simpl; rewrite !Hzero; ring|].
  right. intros B. exists (Rmax r ((B + Cmod a) / c)). intros z Hz. simpl.
  eapply Rle_trans; [|apply Cmod_lower]. rewrite Cmod_mult.
  pose proof (H z (Rle_trans _ _ _ (Rmax_l _ _) Hz)). pose proof (Rle_trans _ _ _ (Rmax_r _ _) Hz).
  assert ((B + Cmod a) / c * c = B + Cmod a) by (field; lra). pose proof (Cmod_ge_0 z). nra.
Qed.

(** * The least modulus *)

Lemma modulus_continuous p : continuous_in 2 (fun x => Cmod (horner p (x 0%nat, x 1%nat))).
Proof.
  intros y eps Heps. destruct (horner_continuous p (y 0%nat, y 1%nat) eps Heps) as (delta & ? & Hp).
  exists (delta / 2). split; [lra|]. intros z Hz.
  specialize (Hp (z 0%nat, z 1%nat)). set (u := horner p (z _, _)) in *.
  set (v := horner p (y _, _)) in *.
  assert (Cmod (u - v)%C < eps).
  { apply Hp. eapply Rle_lt_trans; [apply Cmod_le_parts|]. simpl.
    pose proof (Hz 0%nat ltac:(lia)). pose proof (Hz 1%nat ltac:(lia)). unfold Rminus in *. lra. }
  pose proof (Cmod_triangle v (u - v)%C) as Hu. pose proof (Cmod_lower (u - v)%C v) as Hv.
  rewrite Cplus_comm in Hv. replace (v + (u - v))%C with u in * by ring. apply Rabs_def1; lra.
Qed.

Lemma least_modulus p :
  ~ is_constant p -> exists y, forall z, Cmod (horner p y) <= Cmod (horner p z).
Proof.
  intros Hp. destruct (constant_or_growing p) as [|Hgrowing]; [contradiction|].
  destruct (Hgrowing (Cmod (horner p 0))) as [r Hr]. pose proof (Rabs_pos r).
  destruct (minimum_attained 2 (fun _ => - Rabs r) (fun _ => Rabs r) _
    ltac:(intros i _; lra) (modulus_continuous p)) as (y & _ & Hy).
  exists (y 0%nat, y 1%nat). intros z. destruct (Rle_lt_dec r (Cmod z)) as [Hfar|Hnear].
  - eapply Rle_trans; [apply (Hy (fun _ => 0)); intros i _; lra | now apply Hr].
  - pose proof (Rmax_Cmod z) as Hparts. destruct z as [a b]. simpl in Hparts.
    apply (Hy (fun i => match i with O => a | _ => b end)).
    pose proof (Rmax_l (Rabs a) (Rabs b)). pose proof (Rmax_r (Rabs a) (Rabs b)).
    generalize dependent (Rmax (Rabs a) (Rabs b)). intros m ? ? ? [|i] _; split_Rabs; lra.
Qed.

(** * Descent *)

Lemma lowest_term p y : ~ is_constant p -> exists k q, horner q y <> 0 /\
  forall z, horner p z = (horner p y + complex_power (z - y) (S k) * horner q z)%C.
Proof.
  remember (length p) as n eqn:Hn. revert p Hn. induction n as [|n IH]; intros p Hn Hp.
  { destruct p; [now elim Hp | discriminate]. }
  destruct (divide_at p y) as (q & Hlength & Hq). destruct (classic (horner q y = 0)) as [E|E].
  - destruct (IH q) as (k & r & Hr & H); [lia| |].
    + intros Hconstant. apply Hp. intros u v.
      rewrite (Hq u), (Hq v), (Hconstant u y), (Hconstant v y), E. ring.
    + exists (S k), r. split; [exact Hr|]. intros z. rewrite (Hq z), (H z), E. simpl. ring.
  - exists O, q. split; [exact E|]. intros z. rewrite (Hq z). simpl. ring.
Qed.

Lemma small_step u delta : 0 < delta -> exists t, 0 < t <= 1 /\ Cmod (RtoC t * u)%C < delta.
Proof.
  intros Hdelta. pose proof (Cmod_ge_0 u). set (t := delta / (delta + Cmod u)).
  assert (0 < t) by (apply Rdiv_lt_0_compat; lra).
  assert (t * (delta + Cmod u) = delta) by (unfold t; field; lra).
  exists t. rewrite Cmod_mult, Cmod_R, Rabs_pos_eq; nra.
Qed.

(** D'Alembert's lemma: step in a direction in which the lowest term points against p(y). *)
Lemma smaller_modulus p y : ~ is_constant p -> horner p y <> 0 ->
  exists z, Cmod (horner p z) < Cmod (horner p y).
Proof.
  intros Hp Ha. destruct (lowest_term p y Hp) as (k & q & Hb & Hq).
  set (a := horner p y) in *. pose proof (proj1 (Cmod_gt_0 _) Ha).
  pose proof (proj1 (Cmod_gt_0 _) Hb).
  destruct (horner_continuous q y (Cmod (horner q y))) as (delta & Hdelta & Hnear); [assumption|].
  set (b := horner q y) in *.
  assert (Hratio : 0 < Cmod a / Cmod b) by now apply Rdiv_lt_0_compat.
  destruct (root_exists (- a / b)%C k) as [u Hu];
    [apply Cmod_gt_0; now rewrite Cmod_div, Cmod_opp|].
  destruct (small_step u delta Hdelta) as (t & Ht & Hsmall). exists (y + t * u)%C.
  specialize (Hnear (y + t * u)%C). rewrite Hq.
  replace (y + t * u - y)%C with (t * u)%C in * by ring. specialize (Hnear Hsmall).
  rewrite power_of_real_multiple, Hu. set (c := horner q (y + t * u)%C) in *.
  assert (Hpower : 0 < t ^ S k <= 1).
  { split; [now apply pow_lt | rewrite <- (pow1 (S k)); apply pow_incr; lra]. }
  set (e := t ^ S k) in *.
  replace (a + e * (- a / b) * c)%C with (RtoC (1 - e) * a + e * (- a / b * (c - b)))%C
    by (rewrite RtoC_minus; now field).
  eapply Rle_lt_trans; [apply Cmod_triangle|].
  rewrite !Cmod_mult, Cmod_div, Cmod_opp, !Cmod_R, !Rabs_pos_eq by (assumption || lra).
  enough (Cmod a / Cmod b * Cmod (c - b)%C < Cmod a) by nra.
  replace (Cmod a) with (Cmod a / Cmod b * Cmod b) at 2 by (field; lra).
  now apply Rmult_lt_compat_l.
Qed.

Theorem fundamental_theorem_of_algebra p : is_constant p \/ exists z, horner p z = 0.
Proof.
  destruct (classic (is_constant p)) as [|Hp]; [now left|right].
  destruct (least_modulus p Hp) as [y Hy]. exists y. apply NNPP. intros Hnonzero.
  destruct (smaller_modulus p y Hp Hnonzero) as [z Hz]. specialize (Hy z). lra.
Qed.
