(** Theorem E. The state is a number t and a running sum a, two cells apart. Two layers fold t and
    update a so that 2^(k+1) a + t^2 = 4^k x^2 after k stages. Each stage moves the state on by one
    cell; where form (5) binds, shifts first bring it to the cells whose biases are free. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Statements LimitClaims Sums Convolution Filters Factorization.
Import ListNotations.
Open Scope R_scope.

(** These entries, followed by one value in all other cells. *)
Definition padded (entries : list R) (rest : R) : vector := fun i => nth i entries rest.

Section Width.
  Variables d s : nat.
  Hypotheses (Hd : (4 <= d)%nat) (Hs : (2 <= s)%nat).

  Definition moved (p : nat) (v : vector) : vector := fun i => v (behind d i p).
  Definition holds (p : nat) (v h : vector) : Prop := forall i, (i < d)%nat -> h i = moved p v i.
  Definition state (t a : R) : vector := padded [t; 0; a] 0.
  Definition allowed (l : layer) : Prop := (length (fst l) <= s + 1)%nat /\ form_5 d s (snd l).
  Definition shifts : nat := if (2 * s + 2 <=? d)%nat then ceil_div (d - 1) s else O.

  Lemma moved_step p w b v v' h : holds p v h ->
    (forall i, (i < d)%nat -> step d v (w, b) i = v' i) -> holds p v' (step d h (w, moved p b)).
  Proof.
    intros Hh E i Hi. rewrite (step_ext d h (moved p v)) by (exact Hh || lia).
    unfold step, moved. simpl. rewrite convolve_behind by lia. apply E, behind_lt. lia.
  Qed.

  Lemma holds_further p q v h : holds p (moved q v) h -> holds ((p + q) mod d) v h.
  Proof.
    intros H i Hi. rewrite H by exact Hi. unfold moved.
    now rewrite behind_mod, behind_behind by lia.
  Qed.

  (** * The two layers of a stage *)

  Lemma padded_beyond entries rest i : (length entries <= i)%nat -> padded entries rest i = rest.
  Proof. apply nth_overflow. Qed.

  Lemma first_layer t a B i : 0 <= t -> 0 <= a <= B -> (i < d)%nat ->
    step d (state t a) ([1; 1], padded [0; 1 / 2; 0] B) i = padded [t; relu (t - 1 / 2); a] 0 i.
  Proof.
    intros Ht Ha Hi. unfold step, convolve, state. cbn [fst snd length sum nth].
    rewrite behind_0 by exact Hi. destruct i as [|i].
    - rewrite (padded_beyond _ _ (behind d 0 1)) by (rewrite behind_wrap; simpl; lia).
      unfold padded. simpl. rewrite relu_pass; lra.
    - rewrite behind_le by lia. destruct i as [|[|[|[|i]]]]; unfold padded; simpl.
      + f_equal. ring.
      + rewrite relu_pass; lra.
      + apply relu_kill. lra.
      + apply relu_kill. lra.
      + apply relu_kill. destruct i; lra.
  Qed.

  Lemma second_layer t n a c B i : 0 <= 2 * n <= t -> t <= 1 -> 0 <= a -> 0 <= c <= 2 ->
    c * a <= 1 -> 3 <= B -> (i < d)%nat ->
    step d (padded [t; n; a] 0) ([-4; 2; c], padded [B; 0; B; 0] B) i =
    moved 1 (state (2 * t - 4 * n) (2 * a + c * n)) i.
  Proof.
    intros Hn Ht Ha Hc Hca HB Hi. unfold step, convolve, moved, state. cbn [fst snd length sum nth].
    rewrite behind_0 by exact Hi. destruct i as [|[|i]].
    - rewrite !(padded_beyond _ _ (behind d 0 1)) by (rewrite behind_wrap; simpl; lia).
      rewrite behind_wrap by lia. replace (0 + d - 2)%nat with (2 + (d - 4))%nat by lia.
      apply relu_kill. destruct (d - 4)%nat as [|[|]]; unfold padded; simpl; lra.
    - rewrite (padded_beyond _ _ (behind d 1 2)) by (rewrite behind_wrap; simpl; lia).
      rewrite behind_le by lia. unfold padded. simpl. rewrite relu_pass; lra.
    - rewrite !behind_le by lia. destruct i as [|[|[|[|[|i]]]]]; unfold padded; simpl.
      2: rewrite relu_pass; nra.
      all: apply relu_kill; nra.
  Qed.

  (** * Making room under form (5) *)

  Lemma shift_layer p j t a h : 0 <= t -> 0 <= a -> holds p (state t a) h ->
    holds ((p + j) mod d) (state t a) (step d h (taps_of (S j) (unit_vector j), fun _ => 0)).
  Proof.
    intros Ht Ha H. apply holds_further, (moved_step p _ (fun _ => 0) _ _ h H). intros i Hi.
    unfold step. cbn [fst snd]. rewrite convolve_taps_of, Rminus_0_r.
    change (relu (dot (S j) (unit_vector j) (fun k => state t a (behind d i k))) =
      moved j (state t a) i).
    rewrite dot_unit by lia. apply relu_pass.
    unfold moved. destruct (behind d i j) as [|[|[|[|]]]]; unfold state, padded; simpl; lra.
  Qed.

  Definition carries (ls : list layer) (p q : nat) : Prop :=
    forall t a h, 0 <= t -> 0 <= a -> holds p (state t a) h ->
    holds q (state t a) (fold_left (step d) ls h).

  Lemma shift_layers r : forall p j, (p < d)%nat -> (j <= r * s)%nat ->
    exists ls, length ls = r /\ Forall allowed ls /\ carries ls p ((p + j) mod d).
  Proof.
    induction r as [|r IH]; intros p j Hp Hj.
    - exists []. repeat split; [constructor|]. rewrite Nat.mod_small by lia.
      replace (p + j)%nat with p by lia. now intros t a h.
    - set (k := Nat.min j s).
      destruct (IH ((p + k) mod d) (j - k)%nat) as (ls & Hlength & Hallowed & H);
        [apply Nat.mod_upper_bound; lia | lia |].
      rewrite Nat.add_mod_idemp_l in H by lia.
      replace (p + k + (j - k))%nat with (p + j)%nat in H by lia.
      exists ((taps_of (S k) (unit_vector k), fun _ => 0) :: ls). split; [simpl; lia|]. split.
      + constructor; [|exact Hallowed].
        split; [cbn [fst]; rewrite length_taps_of; lia | now intros i].
      + intros t a h Ht Ha Hh. now apply H, shift_layer.
  Qed.

  Lemma make_room p : (p < d)%nat -> exists ls q, length ls = shifts /\ Forall allowed ls /\
    carries ls p q /\
      forall entries B, (length entries <= 4)%nat -> form_5 d s (moved q (padded entries B)).
  Proof.
    intros Hp. unfold shifts. destruct (Nat.leb_spec (2 * s + 2) d).
    - pose proof (ceil_div_spec (d - 1) s). pose proof (behind_cases d (d - 2) p) as Hcases.
      destruct (shift_layers (ceil_div (d - 1) s) p (behind d (d - 2) p)) as (ls & ? & ? & Hls);
        [lia..|].
      replace ((p + behind d (d - 2) p) mod d) with (d - 2)%nat in Hls.
      + exists ls, (d - 2)%nat. repeat split; try assumption.
        intros entries B ? i ? ?. unfold moved.
        now rewrite !behind_wrap, !padded_beyond by lia.
      + destruct Hcases as [|]; try lia;
          [apply (Nat.mod_unique _ _ 0) | apply (Nat.mod_unique _ _ 1)]; lia.
    - exists [], p. repeat split; [constructor | now intros t a h |].
      intros entries B _ i ? ?. f_equal. lia.
  Qed.

  (** * The invariant, with P = 2^k after k stages *)

  Definition invariant (P x t a : R) : Prop :=
    0 <= t <= 1 /\ 0 <= a /\ 2 * P * a + t ^ 2 = (P * x) ^ 2 /\ (P * x <= 1 -> t = P * x).

  Definition reaches (P : R) (ls : list layer) (p : nat) : Prop :=
    forall x, unit_cube d x ->
    exists t a, invariant P (x O) t a /\ holds p (state t a) (fold_left (step d) ls x).

  Lemma sum_is_small P x t a : 1 <= P -> 0 <= x <= 1 -> invariant P x t a -> 2 * a <= P.
  Proof.
    intros HP Hx (_ & _ & E & _). assert (0 <= P * x <= P) by nra.
    apply (Rmult_le_reg_l P); [lra|]. generalize dependent (P * x). intros. nra.
  Qed.

  Lemma invariant_folds P x t a : 1 <= P -> invariant P x t a -> let n := relu (t - 1 / 2) in
    invariant (2 * P) x (2 * t - 4 * n) (2 * a + 2 / P * n).
  Proof.
    intros HP (Ht & Ha & E & Hfirst) n. pose proof (relu_cases (t - 1 / 2)) as Hn. fold n in Hn.
    assert (0 < 2 / P) by (apply Rdiv_lt_0_compat; lra). assert (0 <= n) by lra.
    repeat split; [lra | lra | nra | | lra].
    replace (2 * (2 * P) * (2 * a + 2 / P * n)) with (8 * P * a + 8 * n) by (field; lra).
    destruct Hn as [[_ ->]|[_ ->]]; lra.
  Qed.

  Lemma start : reaches 1 [([1], padded [0] 1)] 0.
  Proof.
    intros x Hx. pose proof (Hx O ltac:(lia)). exists (x O), 0. split; [repeat split; lra|].
    intros i Hi. unfold moved. simpl. unfold step. simpl.
    rewrite convolve_identity, behind_0 by exact Hi.
    apply Hx in Hi. destruct i as [|[|[|[|]]]]; unfold state, padded; simpl;
      [rewrite relu_pass | apply relu_kill..]; lra.
  Qed.

  Lemma stage P ls p : 1 <= P -> (p < d)%nat -> reaches P ls p -> exists more q,
    length more = (2 + shifts)%nat /\ Forall allowed more /\ (q < d)%nat /\
      reaches (2 * P) (ls ++ more) q.
  Proof.
    intros HP Hp Hls. destruct (make_room p Hp) as (room & q & Hlength & Hallowed & Hroom & Hfree).
    set (B := P + 2).
    exists (room ++ [([1; 1], moved q (padded [0; 1 / 2; 0] B));
      ([-4; 2; 2 / P], moved q (padded [B; 0; B; 0] B))]),
      ((q + 1) mod d).
    split; [rewrite app_length; simpl; lia|]. split; [|split; [apply Nat.mod_upper_bound; lia|]].
    { apply Forall_app. split; [exact Hallowed|].
      repeat apply Forall_cons; [| |constructor]; (split; [|apply Hfree]; simpl; lia). }
    intros x Hx. destruct (Hls x Hx) as (t & a & Hinvariant & Hh).
    eexists. eexists. split; [exact (invariant_folds P _ t a HP Hinvariant)|].
    pose proof (sum_is_small P _ t a HP (Hx O ltac:(lia)) Hinvariant).
    destruct Hinvariant as (Ht & Ha & _). pose proof (relu_cases (t - 1 / 2)).
    assert (2 / P * P = 2) by (field; lra). assert (0 < 2 / P) by (apply Rdiv_lt_0_compat; lra).
    rewrite !fold_left_app. cbn [fold_left]. apply holds_further.
    apply (moved_step _ _ _ (padded [t; relu (t - 1 / 2); a] 0)).
    - apply (moved_step _ _ _ (state t a)); [now apply Hroom|].
      intros. apply first_layer; unfold B; (assumption || lra).
    - intros. apply second_layer; unfold B; (assumption || lra || nra).
  Qed.

  Lemma stages m : exists ls p, length ls = (1 + m * (2 + shifts))%nat /\ Forall allowed ls /\
    (p < d)%nat /\ reaches (2 ^ m) ls p.
  Proof.
    induction m as [|m (ls & p & Hlength & Hallowed & Hp & Hls)].
    - exists [([1], padded [0] 1)], O. repeat split; [|lia|exact start].
      constructor; [|constructor]. split; [simpl; lia|]. intros i ? _. cbn [snd].
      now rewrite !padded_beyond by (simpl; lia).
    - destruct (stage (2 ^ m) ls p) as (more & q & ? & ? & ? & ?);
        [apply pow_R1_Rle; lra | assumption..|].
      exists (ls ++ more), q. rewrite app_length, Forall_app. repeat split; (assumption || lia).
  Qed.

  (** * The readout *)

  Lemma read_state p u v t a h : (p < d)%nat -> holds p (state t a) h ->
    dot d (moved p (state u v)) h = u * t + v * a.
  Proof.
    intros Hp H. rewrite (dot_ext _ _ _ _ H). unfold dot, moved.
    rewrite (sum_rotate d p (fun i => state u v i * state t a i) Hp), (sum_pad 3); [|lia|].
    - unfold state, padded. simpl. ring.
    - intros i Hi. unfold state. rewrite padded_beyond by (simpl; lia). ring.
  Qed.

  Lemma folded_network m : exists n, periodic_cnn d s n /\ depth n = (1 + m * (2 + shifts))%nat /\
    forall x, unit_cube d x -> exists t, 0 <= t <= 1 /\ (2 ^ m * x O <= 1 -> t = 2 ^ m * x O) /\
      output d n x - x O ^ 2 = 4 * t * (1 - t) * (1 / 4) ^ (m + 1).
  Proof.
    destruct (stages m) as (ls & p & Hlength & Hallowed & Hp & Hls).
    assert (HP : 1 <= 2 ^ m) by (apply pow_R1_Rle; lra).
    assert (Hquarter : (1 / 4) ^ (m + 1) = / (4 * (2 ^ m) ^ 2)).
    { clear. induction m as [|m IH]; [simpl; lra|]. cbn [Nat.add]. rewrite <- !tech_pow_Rmult, IH.
      field. apply pow_nonzero. lra. }
    set (P := 2 ^ m) in *. exists (ls, moved p (state (/ P ^ 2) (2 / P))).
    split; [exact (proj1 (Forall_forall _ _) Hallowed)|]. split; [exact Hlength|].
    intros x Hx. destruct (Hls x Hx) as (t & a & (Ht & _ & E & Hfirst) & Hh).
    exists t. split; [exact Ht|]. split; [exact Hfirst|].
    unfold output. cbn [fst snd]. rewrite (read_state p _ _ t a _ Hp Hh), Hquarter.
    field_simplify_eq; lra.
  Qed.
End Width.

Theorem exact_folding : theorem_E.
Proof.
  intros d s m Hd [Hs _] r. destruct (folded_network d s Hd Hs m) as (n & Hn & Hdepth & H).
  assert (Hpositive : 0 < (1 / 4) ^ (m + 1)) by (apply pow_lt; lra).
  exists n. split; [exact Hn|]. split; [exact Hdepth|]. split.
  - intros x Hx. destruct (H x Hx) as (t & Ht & _ & ->).
    assert (0 <= 4 * t * (1 - t) <= 1) by (pose proof (pow2_ge_0 (2 * t - 1)); nra).
    apply Rabs_le. nra.
  - assert (1 <= 2 ^ m) by (apply pow_R1_Rle; lra). set (y := / 2 / 2 ^ m).
    assert (Hy : 2 ^ m * y = / 2) by (unfold y; field; lra).
    assert (Hcube : unit_cube d (fun _ => y)) by (intros i _; nra).
    exists (fun _ => y). split; [exact Hcube|]. destruct (H _ Hcube) as (t & _ & Ht & ->).
    rewrite Ht, Hy, Rabs_pos_eq; lra.
Qed.

Theorem folding_rate : folding.
Proof.
  intros d s m Hd Hs r. destruct (exact_folding d s m Hd Hs) as (n & Hn & Hdepth & Herror & _).
  exists n. now rewrite Hdepth.
Qed.
