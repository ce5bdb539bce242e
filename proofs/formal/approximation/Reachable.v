(** The states that a periodic CNN can reach exactly on a box, and at which depth.

    Every bias here is constant between the two end cells, so form (5) holds. A long filter is
    run factor by factor, under a constant bias that lets every cell pass. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Sums Convolution Filters Continuity Factorization.
Import ListNotations.
Open Scope R_scope.

Definition ends (d : nat) (first middle last : R) : vector :=
  fun i => if (i =? 0)%nat then first else if (i =? d - 1)%nat then last else middle.

Lemma ends_cases d a b c i :
  i = O /\ ends d a b c i = a \/
  i <> O /\ i <> (d - 1)%nat /\ ends d a b c i = b \/
  i <> O /\ i = (d - 1)%nat /\ ends d a b c i = c.
Proof. unfold ends. destruct (Nat.eqb_spec i 0), (Nat.eqb_spec i (d - 1)); tauto. Qed.

Lemma ends_last d a b c : (2 <= d)%nat -> ends d a b c (d - 1)%nat = c.
Proof. intros. destruct (ends_cases d a b c (d - 1)) as [|[|]]; (lia || tauto). Qed.

Lemma ends_middle d a b c i : (0 < i < d - 1)%nat -> ends d a b c i = b.
Proof. intros. destruct (ends_cases d a b c i) as [|[|]]; (lia || tauto). Qed.

Lemma ends_plus d a b c k i : ends d (a + k) (b + k) (c + k) i = ends d a b c i + k.
Proof. unfold ends. now destruct (i =? 0)%nat, (i =? d - 1)%nat. Qed.

Lemma ends_const d a i : ends d a a a i = a.
Proof. unfold ends. now destruct (i =? 0)%nat, (i =? d - 1)%nat. Qed.

(** The filter that puts a . h into cell j. *)
Definition row_filter (d j : nat) (a : vector) : taps := taps_of d (fun k => a (behind d j k)).

Lemma convolve_row_filter d j a h : (j < d)%nat -> convolve d (row_filter d j a) h j = dot d a h.
Proof.
  intros Hj. unfold row_filter. rewrite convolve_taps_of.
  now apply (sum_behind d j (fun i => a i * h i)).
Qed.

Definition bounded_on (d : nat) (lo hi : vector) (H : vector -> vector) : Prop :=
  exists B, 0 <= B /\ forall x i, box d lo hi x -> (i < d)%nat -> Rabs (H x i) <= B.

Lemma layers_bounded d lo hi ls : bounded_on d lo hi (fold_left (step d) ls).
Proof.
  destruct (continuous_in_bounded d lo hi (fun x => norm_1 d (fold_left (step d) ls x)))
    as (B & HB & H).
  { apply (continuous_in_sum d d (fun i x => Rabs (fold_left (step d) ls x i))). intros i Hi.
    apply continuous_in_apply; [exact Rcontinuity_abs | now apply continuous_in_layers]. }
  exists B. split; [lra|]. intros x i Hx Hi. eapply Rle_trans; [|apply (H x Hx)].
  eapply Rle_trans; [|apply Rle_abs]. now apply entry_le_norm_1.
Qed.

Lemma convolve_bounded d lo hi w H :
  bounded_on d lo hi H -> bounded_on d lo hi (fun x => convolve d w (H x)).
Proof.
  intros (B & HB & Hbound). exists (taps_norm w * B). split.
  - apply Rmult_le_pos; [apply norm_1_nonneg | easy].
  - intros x i Hx Hi. apply convolve_bound; [lia | auto].
Qed.

Section Reachable.
Context {d s : nat} {lo hi : vector} (Hs : (2 <= s <= d)%nat).

Definition reachable (n : nat) (H : vector -> vector) : Prop :=
  exists ls, length ls = n /\
    (forall l, In l ls -> (length (fst l) <= s + 1)%nat /\ form_5 d s (snd l)) /\
    forall x i, box d lo hi x -> (i < d)%nat -> fold_left (step d) ls x i = H x i.

Lemma reachable_input : reachable 0 (fun x => x).
Proof using. exists []. repeat split; contradiction. Qed.

Lemma reachable_ext n G H : reachable n G ->
  (forall x i, box d lo hi x -> (i < d)%nat -> G x i = H x i) -> reachable n H.
Proof using.
  intros (ls & Hn & Hform & HG) E. exists ls. split; [exact Hn|]. split; [exact Hform|].
  intros. rewrite <- E; auto.
Qed.

Lemma reachable_bounded n H : reachable n H -> bounded_on d lo hi H.
Proof using.
  intros (ls & _ & _ & E). destruct (layers_bounded d lo hi ls) as (B & HB & Hbound).
  exists B. split; [exact HB|]. intros. rewrite <- E; auto.
Qed.

Lemma reachable_layer n H w a b c : reachable n H -> (length w <= s + 1)%nat ->
  reachable (S n) (fun x i => relu (convolve d w (H x) i - ends d a b c i)).
Proof.
  intros (ls & Hn & Hform & E) Hw. exists (ls ++ [(w, ends d a b c)]). split; [|split].
  - now rewrite last_length, <- Hn.
  - intros l [Hl|[<-|[]]]%in_app_or; [auto|]. split; [easy|].
    intros i Hlow Hhigh. cbn [snd]. now rewrite !ends_middle by lia.
  - intros x i Hx Hi. rewrite fold_left_app. apply (step_ext d _ _ (w, ends d a b c)); [lia | auto].
Qed.

(** A constant offset in the state is taken off by the next bias. *)
Lemma reachable_offset_layer n H K w a b c :
  reachable n (fun x i => H x i + K) -> (length w <= s + 1)%nat ->
  reachable (S n) (fun x i => relu (convolve d w (H x) i - ends d a b c i)).
Proof.
  intros HH Hw. set (k := polynomial w 1 * K).
  apply (reachable_ext _ _ _ (reachable_layer _ _ w (a + k) (b + k) (c + k) HH Hw)).
  intros x i _ _. rewrite convolve_plus, convolve_const, ends_plus. f_equal. unfold k. ring.
Qed.

Lemma reachable_offset_bounded n H K : reachable n (fun x i => H x i + K) -> bounded_on d lo hi H.
Proof using.
  intros (B & HB & Hbound)%reachable_bounded. exists (B + Rabs K).
  split; [|intros x i Hx Hi; specialize (Hbound x i Hx Hi)]; split_Rabs; lra.
Qed.

Lemma reachable_passing n H K ws :
  reachable n (fun x i => H x i + K) -> (forall w, In w ws -> (length w <= s + 1)%nat) ->
  exists K', reachable (length ws + n) (fun x i => fold_right (convolve d) (H x) ws i + K').
Proof.
  intros HH. induction ws as [|w ws IH]; intros Hshort; [now exists K|].
  destruct IH as (K' & IH); [auto using in_cons|].
  set (G x := fold_right (convolve d) (H x) ws).
  destruct (convolve_bounded d lo hi w G (reachable_offset_bounded _ G _ IH)) as (B & _ & Hbound).
  exists B. eapply reachable_ext;
    [apply (reachable_offset_layer _ G _ w (- B) (- B) (- B) IH), Hshort, in_eq |].
  intros x i Hx Hi. specialize (Hbound x i Hx Hi). cbn [fold_right]. fold (G x).
  rewrite ends_const, relu_pass; split_Rabs; lra.
Qed.

Lemma reachable_long_layer n H K W M a b c :
  reachable n (fun x i => H x i + K) -> (1 <= M)%nat -> (length W <= S M)%nat ->
  exists m, (m <= ceil_div M (s - 1) + n)%nat /\
    reachable m (fun x i => relu (convolve d W (H x) i - ends d a b c i)).
Proof.
  intros HH HM HW. set (padded := taps_of (S M) (fun k => nth k W 0)).
  destruct (short_factors s padded) as (ws & Hcount & Hshort & Hproduct);
    unfold padded in *; [lia | rewrite length_taps_of; lia |].
  rewrite length_taps_of in Hcount.
  replace (S M - 1)%nat with M in Hcount by lia.
  assert (E : forall h i, (i < d)%nat -> fold_right (convolve d) h ws i = convolve d W h i).
  { intros h i Hi. rewrite (convolve_factors d _ _ Hproduct), convolve_taps_of by easy.
    symmetry. now apply (weigh_pad W (fun k => h (behind d i k))). }
  destruct ws as [|w ws].
  - exists (S n). split.
    { enough (0 < ceil_div M (s - 1))%nat by lia. apply Nat.div_str_pos. lia. }
    eapply reachable_ext; [apply (reachable_offset_layer _ _ _ [1] a b c HH); cbn; lia|].
    intros x i _ Hi. cbv beta. now rewrite <- (E (H x)), convolve_identity.
  - destruct (reachable_passing n H K ws HH) as (K' & Hpassed); [auto using in_cons|].
    exists (length (w :: ws) + n)%nat. split; [now apply Nat.add_le_mono_r|].
    eapply reachable_ext; [apply (reachable_offset_layer _ _ _ w a b c Hpassed), Hshort, in_eq|].
    intros x i _ Hi. cbv beta. now rewrite <- (E (H x)).
Qed.

(** The readout has no constant term. One more layer turns an empty cell into the constant 1. *)
Lemma reachable_output n H slope offset :
  reachable n H -> (forall x, box d lo hi x -> H x (d - 1)%nat = 0) ->
  exists net, periodic_cnn d s net /\ depth net = S n /\
    forall x, box d lo hi x -> output d net x = slope * H x O + offset.
Proof.
  intros HH Hempty. destruct (reachable_bounded n H HH) as (B & _ & Hbound).
  destruct (reachable_layer n H [1] (- B) 0 (-1) HH) as (ls & Hn & Hform & E); [cbn; lia|].
  exists (ls, fun i => slope * unit_vector 0 i + (offset - slope * B) * unit_vector (d - 1) i).
  split; [exact Hform|]. split; [exact Hn|]. intros x Hx. unfold output. cbn [fst snd].
  rewrite dot_comm, dot_plus, !dot_scale, !(dot_comm d (fold_left _ _ _)), !dot_unit by lia.
  rewrite !E, !convolve_identity, ends_last, Hempty by (easy || lia).
  specialize (Hbound x O Hx ltac:(lia)). cbn [ends Nat.eqb].
  rewrite !relu_pass by (split_Rabs; lra). ring.
Qed.

End Reachable.

Arguments reachable : clear implicits.
