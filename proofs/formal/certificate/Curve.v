(** Layers whose cells are all functions of one number y.

    As y runs over an interval, the state runs along a polygonal curve. A layer maps each segment to
    a segment, and its ReLUs cut some of them. Segments with one live cell lie on that cell's axis,
    and later layers treat them alike, so they are followed as one: the bundle. A running sum with
    thousands of pieces is therefore a single segment, and the work is linear in the depth. *)

From Coq Require Import Reals NArith ZArith List Lia Lra.
From PCNN Require Import Model.
From PCNN.certificate Require Import Weights Rationals WeightedSums.
Import ListNotations.
Open Scope R_scope.

(** * Lines *)

Record line := Line { slope : bigQ; offset : bigQ }.

Definition on (l : line) (v : R) : R := val (slope l) * v + val (offset l).

Definition flat : line := Line 0 0.

Definition height (l : line) (v : bigQ) : bigQ := qadd (slope l * v)%bigQ (offset l).

Definition image (l : line) (s : span) : span := added (scaled (slope l) s) (offset l, offset l).

Definition after (l m : line) : line := Line (slope l * slope m) (height l (offset m)).

Definition before (l m : line) : line :=
  Line (slope m / slope l) (qsub (offset m) (offset l) / slope l).

Definition tidy_line (g : grid) (l : line) : line := Line (tidy g (slope l)) (tidy g (offset l)).

Fixpoint combination (ws : list bigQ) (lines : N -> line) (k : N) : line :=
  match ws with
  | [] => flat
  | w :: rest =>
      let m := combination rest lines (N.succ k) in
      if qeq w 0 then m else
      let l := lines k in Line (qadd (w * slope l) (slope m)) (qadd (w * offset l) (offset m))
  end.

Lemma on_flat v : on flat v = 0.
Proof. unfold on; cbn [flat slope offset]. rewrite val_0. ring. Qed.

Lemma val_height l v : val (height l v) = on l (val v).
Proof. unfold height. now rewrite val_qadd, val_mul. Qed.

Lemma inside_image l s v : inside s v -> inside (image l s) (on l v).
Proof. intros H. apply inside_added; [now apply inside_scaled | split; apply Rle_refl]. Qed.

Lemma on_after l m v : on (after l m) v = on l (on m v).
Proof. unfold on; cbn [after slope offset]. rewrite val_height, val_mul. unfold on. ring. Qed.

Lemma on_before l m v : val (slope l) <> 0 -> on l (on (before l m) v) = on m v.
Proof. intros H. unfold on; cbn [before slope offset]. rewrite !val_div, val_qsub. now field. Qed.

Lemma tidy_line_close g l s v : inside s v ->
  Rabs (on l v - on (tidy_line g l) v) <= val (unit_of g) * (val (reach s) + 1).
Proof.
  intros H%within_reach. pose proof (tidy_close g (offset l)) as shift.
  pose proof (Rabs_product _ _ _ _ (tidy_close g (slope l)) H) as turn.
  unfold on; cbn [tidy_line slope offset]. rewrite Rabs_bounds in *. lra.
Qed.

Lemma on_combination lines v ws : forall j,
  on (combination ws lines (N.of_nat j)) v = weigh ws (fun k => on (lines (N.of_nat (j + k))) v).
Proof.
  induction ws as [|w ws IH]; intros j; cbn [combination weigh]; [apply on_flat|].
  rewrite <- Nat2N.inj_succ, Nat.add_0_r.
  rewrite (weigh_ext ws _ (fun k => on (lines (N.of_nat (S j + k))) v)), <- IH
    by (intros; now rewrite Nat.add_succ_r).
  destruct (qeq_spec w 0) as [-> | _]; [rewrite val_0; ring|].
  unfold on; cbn [slope offset]. rewrite !val_qadd, !val_mul. ring.
Qed.

(** * Segments *)

(** For v in [over], each cell is within [drift] of its line. Cells that are not listed are dead. *)
Record segment := Segment { over : span; cells : list (N * line); drift : bigQ }.

Definition cell (s : segment) : N -> line := lookup flat (cells s).

(** The parts of an interval on which a line keeps its sign, and whether that is positive. *)
Definition by_sign (l : line) (s : span) : list (span * bool) :=
  let first := height l (fst s) in let last := height l (snd s) in
  if (qle first 0 && qle last 0)%bool then [(s, false)] else
  if (qle 0 first && qle 0 last)%bool then [(s, true)] else
  let zero := (- offset l / slope l)%bigQ in
  [((fst s, zero), qle 0 first); ((zero, snd s), qle 0 last)].

Lemma by_sign_sound l s v : inside s v -> exists part alive,
  In (part, alive) (by_sign l s) /\ inside part v /\ if alive then 0 <= on l v else on l v <= 0.
Proof.
  intros H. unfold by_sign. destruct s as [a b]. unfold inside in H; cbn [fst snd] in *.
  assert (between : on l (val a) <= on l v <= on l (val b) \/
                    on l (val b) <= on l v <= on l (val a))
    by (unfold on; destruct (Rle_dec 0 (val (slope l))); [left | right]; nra).
  destruct (qle_spec (height l a) 0) as [A|A], (qle_spec (height l b) 0) as [B|B],
    (qle_spec 0 (height l a)) as [A'|A'], (qle_spec 0 (height l b)) as [B'|B'];
    rewrite val_height, val_0 in A, B, A', B'; try lra; cbn [andb].
  all: try (eexists _, _; split; [now left | split; [exact H | cbn beta iota; lra]]).
  all: set (z := (- offset l / slope l)%bigQ).
  all: assert (root : on l (val z) = 0)
    by (unfold z, on in *; rewrite val_div, val_opp; field; nra).
  all: assert (0 < val (slope l) \/ val (slope l) < 0) as [|] by (unfold on in *; nra);
    try (exfalso; unfold on in *; nra).
  all: destruct (Rle_dec v (val z)); eexists _, _;
    [split; [now left|] | split; [right; now left|]]; unfold inside, on in *; cbn [fst snd]; nra.
Qed.

Definition cut (i : N) (l : line) (s : segment) : list segment :=
  map (fun '(part, alive) =>
         Segment part (if alive : bool then (i, l) :: cells s else cells s) (drift s))
      (by_sign l (over s)).

Definition cuts (lines : N -> line) (s : span) (r : bigQ) (candidates : list N) : list segment :=
  fold_right (fun i => flat_map (cut i (lines i))) [Segment s [] r] candidates.

Lemma cuts_sound lines s r v candidates : inside s v ->
  exists part, In part (cuts lines s r candidates) /\ inside (over part) v /\ drift part = r /\
  forall i, on (cell part i) v = if in_dec N.eq_dec i candidates then relu (on (lines i) v) else 0.
Proof.
  intros H. induction candidates as [|j rest (old & listed & within & same & values)].
  - exists (Segment s [] r). repeat split; try apply H; [now left | intros; apply on_flat].
  - destruct (by_sign_sound (lines j) _ v within) as (part & alive & found & within' & sign).
    exists (Segment part (if alive then (j, lines j) :: cells old else cells old) (drift old)).
    split; [|split; [easy | split; [easy|]]].
    + apply in_flat_map. exists old. split; [easy|]. apply in_map_iff. now exists (part, alive).
    + intros i. specialize (values i). unfold cell in *. cbn [cells].
      destruct alive; cbn [lookup]; destruct (N.eqb_spec i j) as [-> | other]; rewrite ?values.
      all: destruct (in_dec _ _ (j :: rest)) as [[|]|absent], (in_dec _ _ rest);
        try congruence; try (exfalso; apply absent; cbn; tauto).
      all: now rewrite ?relu_alive, ?relu_dead by easy; rewrite ?relu_dead by easy.
Qed.

Lemma lookup_absent {A} (default : A) entries i :
  ~ In i (map fst entries) -> lookup default entries i = default.
Proof.
  induction entries as [|[j a] rest IH]; cbn; [easy|].
  destruct (N.eqb_spec i j); intuition congruence.
Qed.

Section Layers.
Variables (d : nat) (g : grid).
Hypothesis some_cell : (0 < d)%nat.

Definition describes (s : segment) (v : R) (h : vector) : Prop :=
  inside (over s) v /\
  forall i, (i < d)%nat -> Rabs (h i - on (cell s (N.of_nat i)) v) <= val (drift s).

(** The cells that may be alive after the layer. *)
Definition candidates (l : rational_layer) (s : segment) : list N :=
  if qle 0 (BigQ.of_Q (fill l)) then
    let shifts j := map (fun k => (j + k) mod N.of_nat d)%N (all_cells (length (filter_taps l))) in
    nodup N.eq_dec (map fst (special l) ++ flat_map shifts (map fst (cells s)))
  else all_cells d.

Definition advance (l : rational_layer) (s : segment) : list segment :=
  let taps := numbers (filter_taps l) in
  let lines i :=
    let m := combination taps (fun k => cell s (back (N.of_nat d) i k)) 0 in
    tidy_line g (Line (slope m) (qsub (offset m) (BigQ.of_Q (bias_at l i)))) in
  let r := qadd (norm taps * drift s) (unit_of g * qadd (reach (over s)) 1) in
  cuts lines (over s) (tidy_up g r) (candidates l s).

Lemma others_are_dead l s v i : (i < d)%nat -> ~ In (N.of_nat i) (candidates l s) ->
  before_relu d l (fun j => on (cell s (N.of_nat j)) v) i <= 0.
Proof.
  intros Hi. unfold candidates.
  destruct (qle_spec 0 (BigQ.of_Q (fill l))) as [H|]; [|intros []; now apply in_all_cells].
  rewrite nodup_In, in_app_iff. rewrite val_0, val_of_Q in H. intros absent.
  unfold before_relu, bias_at. rewrite lookup_absent, weigh_numbers by tauto.
  rewrite (sum_ext _ _ (fun _ => 0)); [induction (length _) at 1; cbn [sum]; lra|].
  intros k Hk. unfold cell. rewrite lookup_absent, on_flat; [ring|].
  intros alive. apply absent. right. apply in_flat_map. eexists. split; [exact alive|].
  apply in_map_iff. exists (N.of_nat k). auto using ahead_of_behind, in_all_cells.
Qed.

Lemma advance_sound l s v h : describes s v h ->
  exists part, In part (advance l s) /\ describes part v (step d h (layer_of l)).
Proof.
  intros [within close]. unfold advance. set (lines := fun i : N => tidy_line g _).
  set (r := qadd _ _).
  destruct (cuts_sound lines _ (tidy_up g r) v (candidates l s) within)
    as (part & listed & within' & same & values).
  exists part. split; [easy|]. split; [easy|]. intros i Hi.
  rewrite values, same, step_weigh. eapply Rle_trans; [|apply tidy_up_above].
  unfold r. rewrite val_qadd, !val_mul, val_qadd, val_1.
  apply Rabs_through with (relu (before_relu d l (fun j => on (cell s (N.of_nat j)) v) i)).
  - apply relu_close. unfold before_relu.
    replace (_ - _ - _) with (weigh (numbers (filter_taps l)) (fun k => h (behind d i k))
      - weigh (numbers (filter_taps l)) (fun k => on (cell s (N.of_nat (behind d i k))) v)) by ring.
    apply weigh_close. auto using behind_lt.
  - destruct in_dec as [_ | absent].
    + apply relu_close. unfold lines. set (exact := Line _ _).
      replace (before_relu _ _ _ _) with (on exact v); [now apply tidy_line_close|].
      unfold before_relu. erewrite weigh_ext by (intros k; now rewrite <- back_behind).
      rewrite <- (on_combination (fun k => cell s (back (N.of_nat d) (N.of_nat i) k)) v _ 0).
      unfold exact, on; cbn [slope offset N.of_nat]. rewrite val_qsub, val_of_Q. ring.
    + rewrite relu_dead by now apply others_are_dead.
      eapply Rle_trans; [|apply (tidy_line_close g flat _ v within)].
      rewrite Rminus_0_r, Rabs_R0. apply Rabs_pos.
Qed.

(** * The bundle *)

(** Each member is an interval of y, with the line that gives the host's v there. *)
Record bundle := Bundle { host : segment; members : list (span * line) }.

Record curve := Curve { loose : list segment; bundled : option bundle }.

Definition some_describes (ss : list segment) (y : R) (h : vector) : Prop :=
  exists s, In s ss /\ describes s y h.

Definition bundles (b : option bundle) (y : R) (h : vector) : Prop :=
  match b with
  | Some b => exists s l, In (s, l) (members b) /\ inside s y /\ describes (host b) (on l y) h
  | None => False
  end.

Definition traces (c : curve) (y : R) (h : vector) : Prop :=
  some_describes (loose c) y h \/ bundles (bundled c) y h.

Definition unbundled (b : option bundle) : list segment :=
  match b with
  | Some (Bundle s ms) =>
      let cells_along m := map (fun '(i, l) => (i, after l m)) (cells s) in
      map (fun '(part, m) => Segment part (cells_along m) (drift s)) ms
  | None => []
  end.

Lemma unbundled_sound b y h : bundles b y h -> some_describes (unbundled b) y h.
Proof.
  destruct b as [[s ms]|]; [|easy]. intros (part & m & listed & within & _ & close).
  eexists. split; [apply in_map_iff; exists (part, m); now split|]. split; [easy|].
  intros i Hi. replace (on _ y) with (on (cell s (N.of_nat i)) (on m y)); [now apply close|].
  unfold cell; cbn [cells]. clear. induction (cells s) as [|[j l] rest IH]; cbn [map lookup].
  - now rewrite !on_flat.
  - destruct N.eqb; [now rewrite on_after | easy].
Qed.

(** The bundle with one more member, if the segment lies on its axis. *)
Definition joined (s : segment) (b : option bundle) : option bundle :=
  match cells s, b with
  | [(i, m)], None =>
      Some (Bundle (Segment (image m (over s)) [(i, Line 1 0)] (drift s)) [(over s, m)])
  | [(i, m)], Some (Bundle (Segment old [(j, l)] r) ms) =>
      if (N.eqb i j && negb (qeq (slope l) 0))%bool then
        let v := before l m in
        Some (Bundle (Segment (hull (image v (over s)) old) [(j, l)] (qmax (drift s) r))
                     ((over s, v) :: ms))
      else None
  | _, _ => None
  end.

Lemma joined_sound s b b' y h : joined s b = Some b' ->
  describes s y h \/ bundles b y h -> bundles (Some b') y h.
Proof.
  unfold joined. destruct s as [part [|[i m] [|]] r]; try easy; cbn [cells over drift].
  destruct b as [[[old [|[j l] [|]] r'] ms]|]; try easy.
  - destruct (N.eqb_spec i j) as [->|], (qeq_spec (slope l) 0) as [|steep]; try easy.
    rewrite val_0 in steep.
    intros [= <-] [[within close] | (s & v & listed & within & within' & close)].
    + exists part, (before l m). split; [now left|]. split; [easy|]. split.
      * apply inside_hull. left. now apply inside_image.
      * intros k Hk. specialize (close k Hk). unfold cell in *; cbn [host cells drift lookup] in *.
        rewrite val_qmax. eapply Rle_trans; [|apply Rmax_l].
        destruct N.eqb; [now rewrite on_before | now rewrite on_flat in *].
    + exists s, v. split; [now right|]. split; [easy|]. split; [apply inside_hull; now right|].
      intros k Hk. cbn [host drift]. rewrite val_qmax. eapply Rle_trans; [|apply Rmax_r].
      now apply close.
  - intros [= <-] [[within close] | []]. exists part, m. split; [now left|]. split; [easy|].
    split; [now apply inside_image|].
    intros k Hk. specialize (close k Hk). unfold cell in *; cbn [host cells drift lookup] in *.
    destruct N.eqb; [|now rewrite on_flat in *].
    unfold on at 1; cbn [slope offset]. now rewrite val_0, val_1, Rmult_1_l, Rplus_0_r.
Qed.

Definition with_segment (s : segment) (c : curve) : curve :=
  match joined s (bundled c) with
  | Some b => Curve (loose c) (Some b)
  | None => Curve (s :: loose c) (bundled c)
  end.

Definition gathered (ss : list segment) (b : option bundle) : curve :=
  fold_right with_segment (Curve [] b) ss.

Lemma gathered_sound ss b y h :
  some_describes ss y h \/ bundles b y h -> traces (gathered ss b) y h.
Proof.
  induction ss as [|s ss IH]; [intros [(? & [] & _) | H]; now right|].
  intros H. assert (cases : describes s y h \/ traces (gathered ss b) y h).
  { destruct H as [(s' & [-> | listed] & H) | H]; auto. right. apply IH. left. now exists s'. }
  cbn [gathered fold_right]. fold (gathered ss b). unfold with_segment.
  destruct (joined s _) as [b'|] eqn:E.
  - pose proof (joined_sound _ _ _ y h E). unfold traces in *; cbn [loose bundled]. tauto.
  - destruct cases as [new | [(s' & listed & old) | old]]; [left | left | now right].
    + exists s. split; [now left | easy].
    + exists s'. split; [now right | easy].
Qed.

(** * Following the layers *)

Definition segments (c : curve) : list segment := loose c ++ unbundled (bundled c).

Lemma segments_sound c y h : traces c y h -> some_describes (segments c) y h.
Proof.
  intros [(s & listed & H) | (s & listed & H)%unbundled_sound]; exists s; unfold segments;
    rewrite in_app_iff; auto.
Qed.

(** A layer that cuts the host breaks the bundle up. *)
Definition through (c : curve) (l : rational_layer) : curve :=
  match option_map (fun b => (advance l (host b), members b)) (bundled c) with
  | Some ([s], ms) => gathered (flat_map (advance l) (loose c)) (Some (Bundle s ms))
  | _ => gathered (flat_map (advance l) (segments c)) None
  end.

Lemma advance_all l ss y h :
  some_describes ss y h -> some_describes (flat_map (advance l) ss) y (step d h (layer_of l)).
Proof.
  intros (s & listed & (part & ? & ?)%(advance_sound l)). exists part. split; [|easy].
  apply in_flat_map. now exists s.
Qed.

Lemma through_sound c l y h : traces c y h -> traces (through c l) y (step d h (layer_of l)).
Proof.
  intros H. unfold through.
  pose proof (gathered_sound _ None _ _ (or_introl (advance_all l _ _ _ (segments_sound _ _ _ H)))).
  destruct c as [ss [b|]]; [|easy]. cbn [option_map bundled loose].
  destruct (advance l (host b)) as [|s [|]] eqn:E; try easy. apply gathered_sound.
  destruct H as [H | (part & m & listed & within & (s' & only & H)%(advance_sound l))].
  - left. now apply advance_all.
  - right. rewrite E in only. destruct only as [<- | []]. now exists part, m.
Qed.

(** The last segments, if the cell i starts as the ReLU of a line, and the others as 0. *)
Definition followed (i : N) (l : line) (s : span) (layers : list rational_layer) : list segment :=
  segments (fold_left through layers (Curve (cuts (fun _ => l) s 0 [i]) None)).

Theorem followed_sound i l s layers y h : inside s y ->
  (forall j, (j < d)%nat -> h j = if N.eqb (N.of_nat j) i then relu (on l y) else 0) ->
  some_describes (followed i l s layers) y (fold_left (step d) (map layer_of layers) h).
Proof.
  intros within start. apply segments_sound. set (c := Curve _ _).
  assert (H : traces c y h).
  { destruct (cuts_sound (fun _ => l) s 0 y [i] within) as (part & listed & ? & same & values).
    left. exists part. split; [easy|]. split; [easy|]. intros j Hj.
    rewrite values, same, val_0, start, Rabs_bounds by easy.
    destruct (N.eqb_spec (N.of_nat j) i), in_dec as [[|[]]|absent]; try lra; try congruence.
    destruct absent. now left. }
  clearbody c. clear start. revert c h H.
  induction layers; intros c h H; cbn [fold_left map]; auto using through_sound.
Qed.

End Layers.
