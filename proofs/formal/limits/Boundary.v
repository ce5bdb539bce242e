(** Theorem D. Where all cells of a layer pass, the layer is affine, and we go on to the next layer
    inside that smaller region. Where a cell is killed, the layer is constant along some ray, which
    we follow to the edge of the region. *)

From Coq Require Import Reals List Lia Lra Classical.
From PCNN Require Import Model Statements LimitClaims.
From PCNN Require Import Sums Convolution LinearAlgebra Continuity Extrema.
Import ListNotations.
Open Scope R_scope.

Definition along (x v : vector) (t : R) : vector := fun i => x i + t * v i.

(** * Rays leave polytopes *)

Definition stops (inside edge : R -> Prop) : Prop :=
  exists t, 0 <= t /\ edge t /\ forall u, 0 <= u <= t -> inside u.

Lemma stops_weaken (inside edge inside' edge' : R -> Prop) : stops inside edge ->
  (forall u, inside u -> inside' u) -> (forall t, edge t -> edge' t) -> stops inside' edge'.
Proof. intros (t & ? & ? & ?) ? ?. exists t. auto 6. Qed.

Lemma stops_cut inside edge a b : stops inside edge -> 0 <= a ->
  stops (fun u => inside u /\ 0 <= a + u * b) (fun t => edge t \/ a + t * b = 0).
Proof.
  intros (t & Ht & Hedge & Hinside) Ha. destruct (Rle_lt_dec 0 (a + t * b)).
  - exists t. repeat split; auto. destruct (Rle_lt_dec 0 b); nra.
  - assert (b < 0) by nra. assert (E : a + - a / b * b = 0) by (field; lra).
    exists (- a / b). repeat split; [nra | now right | apply Hinside; nra | nra].
Qed.

Lemma stops_cuts inside edge (a b : vector) n : stops inside edge ->
  (forall i, (i < n)%nat -> 0 <= a i) ->
  stops (fun u => inside u /\ forall i, (i < n)%nat -> 0 <= a i + u * b i)
        (fun t => edge t \/ exists i, (i < n)%nat /\ a i + t * b i = 0).
Proof.
  intros H. induction n as [|n IH]; intros Ha.
  - apply (stops_weaken _ _ _ _ H); [split; [assumption|lia] | auto].
  - eapply stops_weaken; [apply (stops_cut _ _ (a n) (b n) (IH ltac:(auto))); auto | |]; cbv beta.
    + intros u [[? Hbelow] ?]. split; [assumption|]. intros i Hi.
      destruct (Nat.eq_dec i n) as [->|]; [assumption | apply Hbelow; lia].
    + intros t [[?|(i & ? & ?)]|?]; [now left | right; exists i | right; exists n]; auto.
Qed.

(** Every ray from a point of the region stays in it until it meets the edge. *)
Definition encloses (d : nat) (region edge : vector -> Prop) : Prop :=
  forall x v, region x -> nonzero d v ->
  stops (fun u => region (along x v u)) (fun t => edge (along x v t)).

Lemma box_encloses d lo hi :
  encloses d (box d lo hi) (fun y => exists i, (i < d)%nat /\ (y i = lo i \/ y i = hi i)).
Proof.
  intros x v Hx (j & Hj & Hv). unfold along.
  assert (H : stops (fun _ => True) (fun t => x j + t * v j = lo j \/ x j + t * v j = hi j)).
  { specialize (Hx j Hj). assert (E : forall c, c / v j * v j = c) by (intros; now field).
    pose proof (E (lo j - x j)). pose proof (E (hi j - x j)).
    destruct (Rlt_dec (v j) 0); [exists ((lo j - x j) / v j) | exists ((hi j - x j) / v j)];
      repeat split; nra. }
  apply (stops_cuts _ _ (fun i => x i - lo i) v d) in H; [|intros i Hi; apply Hx in Hi; lra].
  apply (stops_cuts _ _ (fun i => hi i - x i) (fun i => - v i) d) in H;
    [|intros i Hi; apply Hx in Hi; lra].
  apply (stops_weaken _ _ _ _ H).
  - intros u [[_ Hlo] Hhi] i Hi. specialize (Hlo i Hi). specialize (Hhi i Hi). lra.
  - intros t [[?|(i & ? & ?)]|(i & ? & ?)]; [exists j | exists i..]; (split; [assumption|lra]).
Qed.

(** * Affine maps *)

Definition affine (d : nat) (T : vector -> vector) : Prop :=
  exists A : nat -> vector, forall x v t i, (i < d)%nat ->
    T (along x v t) i = T x i + t * dot d (A i) v.

Lemma affine_identity d : affine d (fun x => x).
Proof. exists unit_vector. intros. now rewrite dot_unit. Qed.

Lemma affine_layer d T w b : affine d T -> affine d (fun x i => convolve d w (T x) i - b i).
Proof.
  intros [A HA]. exists (fun i j => convolve d w (fun k => A k j) i). intros x v t i Hi.
  rewrite (convolve_ext d w _ _ i ltac:(lia) (HA x v t)), convolve_plus, convolve_scale.
  enough (convolve d w (fun k => dot d (A k) v) i =
    dot d (fun j => convolve d w (fun k => A k j) i) v)
    as -> by ring.
  unfold convolve, dot. erewrite sum_ext by (intros; symmetry; apply sum_scale). rewrite sum_swap.
  apply sum_ext. intros. rewrite <- sum_scale_r. apply sum_ext. intros. ring.
Qed.

Section Region.
  Variables (d : nat) (region edge : vector -> Prop) (T : vector -> vector).
  Hypothesis (Hregion : encloses d region edge) (HT : affine d T).

  Lemma passing_part_encloses :
    encloses d (fun x => region x /\ forall i, (i < d)%nat -> 0 <= T x i)
               (fun x => edge x \/ exists i, (i < d)%nat /\ T x i = 0).
  Proof.
    destruct HT as [A HA]. intros x v [Hx Hpass] Hv.
    apply (stops_weaken _ _ _ _
      (stops_cuts _ _ _ (fun i => dot d (A i) v) d (Hregion x v Hx Hv) Hpass)).
    - intros u [? H]. split; [assumption|]. intros. rewrite HA; auto.
    - intros t [?|(i & ? & ?)]; [now left | right]. exists i. now rewrite HA.
  Qed.

  Lemma killed_cell_escapes x j : region x -> (j < d)%nat -> T x j <= 0 ->
    exists y, region y /\ edge y /\ forall i, (i < d)%nat -> relu (T x i) = relu (T y i).
  Proof.
    intros Hx Hj Hkilled. destruct HT as [A HA].
    destruct (reach_multiple d A (fun i => - unit_vector j i)) as (v & c & Hv & Hc & E).
    { exists j. rewrite unit_vector_same. split; [assumption|lra]. }
    destruct (Hregion x v Hx Hv) as (t & Ht & Hedge & Hinside). exists (along x v t).
    split; [apply Hinside; lra|]. split; [exact Hedge|]. intros i Hi. rewrite HA, E by exact Hi.
    destruct (Nat.eq_dec i j) as [->|].
    - rewrite unit_vector_same, !relu_kill; nra.
    - rewrite unit_vector_other by assumption. f_equal. ring.
  Qed.

  Lemma readout_rises c x : (1 <= d)%nat -> region x ->
    exists y, region y /\ edge y /\ dot d c (T x) <= dot d c (T y).
  Proof.
    intros Hd Hx. destruct HT as [A HA].
    assert (exists v, nonzero d v /\ 0 <= dot d c (fun i => dot d (A i) v)) as (v & Hv & Hslope).
    { set (slope := dot d c (fun i => dot d (A i) (fun _ => 1))).
      assert (exists e, e <> 0 /\ 0 <= e * slope) as (e & He & Hsign)
        by (destruct (Rle_dec 0 slope); [exists 1 | exists (-1)]; lra).
      exists (fun _ => e * 1). split; [exists O; split; [lia|lra]|].
      rewrite (dot_ext d c _ _ (fun i _ => dot_scale d (A i) e (fun _ => 1))).
      now rewrite dot_scale. }
    destruct (Hregion x v Hx Hv) as (t & Ht & Hedge & Hinside). exists (along x v t).
    split; [apply Hinside; lra|]. split; [exact Hedge|].
    rewrite (dot_ext d c _ _ (HA x v t)), dot_plus, dot_scale. nra.
  Qed.
End Region.

Lemma edge_is_no_lower d c ls : (1 <= d)%nat -> forall region edge T x,
  encloses d region edge -> affine d T -> region x ->
  exists y, region y /\ edge y /\ output d (ls, c) (T x) <= output d (ls, c) (T y).
Proof.
  intros Hd. induction ls as [|[w b] ls IH]; intros region edge T x Hregion HT Hx.
  { exact (readout_rises d region edge T Hregion HT c x Hd Hx). }
  apply (affine_layer d T w b) in HT. set (Z := fun x i => convolve d w (T x) i - b i) in HT.
  set (g x := output d (ls, c) (fun i => relu (Z x i))).
  change (exists y, region y /\ edge y /\ g x <= g y).
  assert (Hescape : forall y j, region y -> (j < d)%nat -> Z y j <= 0 -> g x <= g y ->
    exists z, region z /\ edge z /\ g x <= g z).
  { intros y j Hy Hj Hkilled Hle.
    destruct (killed_cell_escapes d region edge Z Hregion HT y j) as (z & ? & ? & E);
      try assumption.
    exists z. unfold g at 2. now rewrite <- (output_ext _ _ _ _ E). }
  destruct (classic (exists j, (j < d)%nat /\ Z x j <= 0)) as [(j & ? & ?)|Hnone].
  { now apply (Hescape x j), Rle_refl. }
  assert (Hpass : forall i, (i < d)%nat -> 0 <= Z x i).
  { intros i Hi. apply Rnot_lt_le. intros ?. apply Hnone. exists i. split; [exact Hi|lra]. }
  destruct (IH _ _ Z x (passing_part_encloses d region edge Z Hregion HT) HT (conj Hx Hpass))
    as (y & [Hy Hpass'] & Hedge & Hle).
  assert (g x <= g y).
  { unfold g. rewrite (output_ext _ _ _ (Z x)), (output_ext _ _ (fun i => relu _) (Z y));
      auto using relu_pass. }
  destruct Hedge as [?|(j & ? & ?)]; [now exists y | apply (Hescape y j); auto with real].
Qed.

Theorem boundary_is_no_lower : boundary_principle.
Proof.
  intros d [ls c] lo hi x Hd Hx.
  destruct (edge_is_no_lower d c ls Hd _ _ _ x (box_encloses d lo hi) (affine_identity d) Hx)
    as (y & Hy & (i & Hi & Hside) & Hle).
  now exists y, i.
Qed.

(** * The extrema *)

Lemma maximum_on_boundary d n lo hi : (1 <= d)%nat -> box d lo hi lo ->
  exists top, on_boundary d lo hi top /\ forall x, box d lo hi x -> output d n x <= output d n top.
Proof.
  intros Hd Hbox.
  destruct (maximum_attained d lo hi _ Hbox (continuous_in_output d n)) as (y & Hy & Hmax).
  destruct (boundary_is_no_lower d n lo hi y Hd Hy) as (top & i & Htop & Hi & Hside & Hle).
  exists top. split; [split; [exact Htop | now exists i]|]. intros x Hx. apply Hmax in Hx. lra.
Qed.

Theorem both_extrema_on_boundary : extrema_on_boundary.
Proof.
  intros d [ls c] lo hi Hd Hle.
  assert (Hbox : box d lo hi lo) by (intros i Hi; apply Hle in Hi; lra).
  destruct (maximum_on_boundary d (ls, c) lo hi Hd Hbox) as (top & Htop & Hmax).
  destruct (maximum_on_boundary d (ls, fun i => -1 * c i) lo hi Hd Hbox)
    as (bottom & Hbottom & Hmin).
  exists bottom, top. split; [exact Hbottom|]. split; [exact Htop|].
  intros x Hx. split; [|now apply Hmax]. apply Hmin in Hx. unfold output in *. simpl in *.
  rewrite !(dot_comm d (fun i => -1 * c i)), !dot_scale, !(dot_comm d _ c) in Hx. lra.
Qed.

(** * The bump *)

Theorem bump_is_missed : bump_is_out_of_reach.
Proof.
  intros d n Hd. assert (Hcentre : unit_cube d (fun _ => / 2)) by (intros i _; lra).
  destruct (boundary_is_no_lower d n _ _ _ Hd Hcentre) as (y & i & Hy & Hi & Hside & Hle).
  destruct (Rle_lt_dec (1 / 2) (output d n y)).
  - exists y. split; [exact Hy|]. rewrite (product_zero d i), Rabs_pos_eq; try (exact Hi || lra).
    destruct Hside as [-> | ->]; rewrite ?Rmult_0_r, ?Rmult_1_r, ?sin_0, ?sin_PI; ring.
  - exists (fun _ => / 2). split; [exact Hcentre|]. rewrite product_one, Rabs_left; try lra.
    intros. fold (PI / 2). rewrite sin_PI2. ring.
Qed.

Lemma bump_range d (x : vector) : 0 <= product d (fun i => sin (PI * x i) ^ 2) <= 1.
Proof.
  induction d as [|d IH]; cbn [product]; [lra|]. pose proof (SIN_bound (PI * x d)).
  assert (0 <= sin (PI * x d) ^ 2 <= 1) by nra. nra.
Qed.

Lemma constant_half d s : (1 <= d)%nat ->
  exists n, strict_cnn d s n /\ forall x, unit_cube d x -> output d n x = 1 / 2.
Proof.
  intros Hd. set (w := repeat 1 (s + 1)).
  exists ([(w, fun _ => taps_norm w * 1); (w, fun _ => - (1 / 2))], unit_vector 0). split.
  - assert (Hlength : length w = (s + 1)%nat) by apply repeat_length.
    assert (~ In 0 w) by (intros H; apply repeat_spec in H; lra).
    split; [|split; [apply le_S, le_n|]]; intros l [<-|[<-|[]]]; simpl; now rewrite Hlength.
  - intros x Hx. unfold output. simpl. rewrite dot_unit by exact Hd. unfold step at 1. simpl.
    rewrite (convolve_ext d w _ (fun _ => 0)), convolve_const, relu_pass; try (exact Hd || lra).
    intros i _. apply relu_kill, Rle_minus. eapply Rle_trans; [apply Rle_abs|].
    apply convolve_bound; [exact Hd|]. intros j Hj. apply Hx in Hj. rewrite Rabs_pos_eq; lra.
Qed.

Theorem true_impossibility : theorem_D.
Proof.
  split; [exact both_extrema_on_boundary|]. split; [exact bump_is_missed|].
  intros d s Hd. destruct (constant_half d s Hd) as (n & Hn & E). exists n. split; [exact Hn|].
  intros x Hx. rewrite E by exact Hx. pose proof (bump_range d x). apply Rabs_le. lra.
Qed.
