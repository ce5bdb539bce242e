(** One free cell is enough to evaluate a string of the other cells.

    Let the state Y have nothing in cell 0. Keep Y + e E instead, where E stays bounded and its
    cell 0 is within a multiple of e of the string so far. The filter 1 + e w adds a plane to that
    cell. It disturbs the other cells by a multiple of e, and later planes feel only that. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model BoundaryClaims Sums Convolution Filters Continuity.
From PCNN Require Import Small Reachable Simulation Rounding Strings.
Import ListNotations.
Open Scope R_scope.

Section Register.
Context {d s : nat} {lo hi : vector} (Hs : (2 <= s <= d)%nat).
Variable Y : vector -> vector.
Hypothesis HY : computable d s lo hi Y.
Hypothesis Hfree : forall x, Y x O = 0.

Definition in_register (g : vector -> R) : Prop :=
  exists B C, forall e, e <> 0 -> Rabs e <= 1 -> exists E : vector -> vector,
    computable d s lo hi (fun x i => Y x i + e * E x i) /\
    forall x, box d lo hi x ->
    (forall i, (i < d)%nat -> Rabs (E x i) <= B) /\ Rabs (E x O - g x) <= Rabs e * C.

Lemma register_ext g h : in_register g -> (forall x, g x = h x) -> in_register h.
Proof.
  intros (B & C & H) Eq. exists B, C. intros e He He1. destruct (H e He He1) as (E & HE & Hbound).
  exists E. split; [easy|]. intros x. rewrite <- Eq. apply Hbound.
Qed.

Lemma register_zero : in_register (fun _ => 0).
Proof.
  exists 0, 0. intros e _ _. exists (fun _ _ => 0). split.
  - apply (computable_ext _ _ HY). intros. ring.
  - split; intros; split_Rabs; lra.
Qed.

Lemma register_opp g : in_register g -> in_register (fun x => - g x).
Proof.
  intros (B & C & H). exists B, C. intros e He He1.
  destruct (H (- e)) as (E & HE & Hbound); rewrite ?Rabs_Ropp in *; [lra..|].
  exists (fun x i => - E x i). split; [apply (computable_ext _ _ HE); intros; ring|].
  intros x [Hall Hfirst]%Hbound. split; [intros; rewrite Rabs_Ropp; auto|].
  now rewrite <- Ropp_minus_distr', Rabs_Ropp; replace (- g x - - E x O) with (E x O - g x) by ring.
Qed.

Lemma register_relu g : in_register g -> in_register (fun x => relu (g x)).
Proof.
  intros (B & C & H). exists B, C. intros e He He1. destruct (H e He He1) as (E & HE & Hbound).
  exists (fun x i => if (i =? 0)%nat then relu (E x O) else E x i). split.
  - apply (computable_scale Hs _ (/ e)), (computable_relu_at_0 Hs),
      (computable_scale Hs _ e) in HE.
    apply (computable_ext _ _ HE). intros x [|i] _ _; cbn [Nat.eqb]; [|now field].
    rewrite Hfree, !Rplus_0_l. do 2 f_equal. now field.
  - intros x [Hall Hfirst]%Hbound. split; [|eapply Rle_trans; [apply relu_lipschitz | easy]].
    intros [|i] Hi%Hall; [|easy]. cbn. pose proof (relu_cases (E x O)). split_Rabs; lra.
Qed.

Lemma register_plus_plane g a c : in_register g -> in_register (fun x => g x + (dot d a (Y x) + c)).
Proof.
  intros (B & C & H). set (w := row_filter d 0 a).
  destruct (computable_bounded Y HY) as (BY & _ & HBY).
  exists (B + taps_norm w * (BY + B) + Rabs c), (C + norm_1 d a * B).
  intros e He He1. destruct (H e He He1) as (E & HE & Hbound).
  exists (fun x i => E x i + convolve d w (fun j => Y x j + e * E x j) i + c). split.
  - apply (computable_filter Hs _ (add_taps [1] (scale_taps e w))),
      (computable_translate Hs _ (fun _ => e * c)) in HE.
    apply (computable_ext _ _ HE). intros x i _ Hi.
    rewrite convolve_add_taps, convolve_scale_taps, convolve_identity by easy. ring.
  - intros x Hx. destruct (Hbound x Hx) as [Hall Hfirst]. split.
    + intros i Hi. eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat_r].
      eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat; [auto|]].
      apply convolve_bound; [lia|]. intros j Hj.
      eapply Rle_trans; [apply Rabs_triang | apply Rplus_le_compat; [auto|]].
      rewrite Rabs_mult, <- (Rmult_1_l B). apply Rmult_le_compat; auto using Rabs_pos.
    + unfold w. rewrite convolve_row_filter, dot_plus, dot_scale by lia.
      replace (_ - _) with (E x O - g x + e * dot d a (E x)) by ring.
      eapply Rle_trans; [apply Rabs_triang|]. rewrite Rabs_mult.
      pose proof (Rmult_le_compat_l _ _ _ (Rabs_pos e) (dot_bound d a _ _ Hall)). lra.
Qed.

Lemma register_string g : is_string d g -> in_register (fun x => g (Y x)).
Proof.
  induction 1 as [|g a c _ IH|g _ IH]; [exact register_zero | | now apply register_opp].
  apply (register_plus_plane _ (fun i => -1 * a i) (- c)), register_relu,
    (register_plus_plane _ a c) in IH.
  apply (register_ext _ _ IH). intros x. rewrite (dot_comm d (fun _ => _ * _)), dot_scale, dot_comm.
  unfold relu, Rmax. repeat destruct Rle_dec; lra.
Qed.

Lemma register_is_approximable g : in_register g ->
  approximable (rational_cnn d s) d (box d lo hi) g.
Proof.
  intros (B & C & H). apply approximable_limit. intros eps Heps.
  destruct (for_small_witness _ (for_small_times C eps Heps)) as (e & He & Hsmall).
  destruct (H e) as (E & HE & Hbound); rewrite ?(Rabs_pos_eq e) in * by lra; [lra..|].
  apply (computable_scale Hs _ (/ e)) in HE.
  eexists. split; [apply (computable_is_approximable _ _ _ _ _ (unit_vector 0) Hs HE)|].
  intros x [_ Hfirst]%Hbound. cbv beta. rewrite dot_unit, Hfree by lia.
  replace (/ e * _) with (E x O) by (field; lra). lra.
Qed.

Theorem free_cell_is_enough G : continuous_in d G ->
  approximable (rational_cnn d s) d (box d lo hi) (fun x => G (Y x)).
Proof.
  intros HG. apply approximable_limit. intros eps Heps.
  destruct (computable_bounded Y HY) as (B & _ & HB).
  destruct (strings_are_dense d (fun _ => - B) (fun _ => B) G eps HG Heps) as (g & Hg & Hclose).
  exists (fun x => g (Y x)). split; [now apply register_is_approximable, register_string|].
  intros x Hx. apply Hclose. intros i Hi. specialize (HB x i Hx Hi). split_Rabs; lra.
Qed.

End Register.
