(** From the weights to the pieces: lines in t = a.x that the output follows on the box. *)

From Coq Require Import Reals NArith ZArith QArith List Lia Lra.
From PCNN Require Import Model.
From PCNN.certificate Require Import Weights Rationals WeightedSums PassingLayers Curve.
Import ListNotations.
Open Scope R_scope.

(** * The class of networks *)

(** Only a special cell can differ from the cell s, unless that cell is special itself. *)
Definition in_class (d s : nat) (l : rational_layer) : bool :=
  let width := N.of_nat d in let first := N.of_nat s in
  (length (filter_taps l) <=? s + 1)%nat &&
  forallb (fun i => if (first <=? i)%N && (i + first <? width)%N
                    then qeq (BigQ.of_Q (bias_at l i)) (BigQ.of_Q (bias_at l first)) else true)
          (match special l with [] => [] | _ =>
           if existsb (fun '(i, _) => N.eqb i first) (special l) then all_cells d
           else map fst (special l) end).

Lemma in_class_sound d s layers readout :
  forallb (in_class d s) layers = true -> periodic_cnn d s (network_of layers readout).
Proof.
  rewrite forallb_forall. intros H _ (l & <- & [short shared]%H%andb_prop)%in_map_iff.
  split; [cbn [layer_of fst]; rewrite map_length; now apply Nat.leb_le|].
  intros i low high. cbn [layer_of snd]. rewrite forallb_forall in shared.
  specialize (shared (N.of_nat i)).
  rewrite (proj2 (N.leb_le _ _)), (proj2 (N.ltb_lt _ _)) in shared by lia.
  assert (same := fun listed => qeq_true _ _ (shared listed)). rewrite !val_of_Q in same.
  clear shared. unfold bias_at in *. destruct (special l) as [|entry rest] eqn:E; [easy|].
  rewrite <- E in *. destruct (existsb _ _) eqn:found; [apply same, in_all_cells; lia|].
  destruct (in_dec N.eq_dec (N.of_nat i) (map fst (special l))); [now apply same|].
  rewrite !lookup_absent; try easy. intros ([j b] & Hj & listed)%in_map_iff.
  apply Bool.not_true_iff_false in found. apply found, existsb_exists.
  exists (j, b). split; [easy | now apply N.eqb_eq].
Qed.

(** * The pieces *)

(** What the writer of a file expects of the layers. A wrong hint only makes the procedure fail. *)
Record hints := Hints {
  passing : nat;              (* how many layers let every cell pass *)
  survivor : nat;             (* the one cell that outlives the next layer *)
  gain : Q;                   (* the multiple of a.x that it holds *)
  filter_bits : option N;     (* where to round, if at all, in those layers *)
  curve_bits : option N       (* and in the rest *)
}.

Definition grid_of (bits : option N) : grid :=
  match bits with Some n => Multiples (BigN.shiftl 1 (BigN.of_N n)) | None => Exact end.

Record piece := Piece { domain : span; graph : line; slack : bigQ }.

Definition follows (p : piece) (t output : R) : Prop :=
  inside (domain p) t /\ Rabs (output - on (graph p) t) <= val (slack p).

Section Network.
Variables (d : nat) (layers : list rational_layer) (readout direction lower upper : list Q).

Let side (i : N) : span :=
  (BigQ.of_Q (nth (N.to_nat i) lower 0%Q), BigQ.of_Q (nth (N.to_nat i) upper 0%Q)).

Let outer : span := fold_right (fun i => hull (side i)) (side 0) (all_cells d).

(** Where a.x lies. *)
Definition whole_range : span :=
  let (a, b) := sum_range (numbers direction) side 0 in (BigQ.red a, BigQ.red b).

(** A segment is a function of y, which is within r of t. *)
Definition piece_of (c : list bigQ) (size : bigQ) (range : span) (r : bigQ) (s : segment) : piece :=
  let l := combination c (cell s) 0 in let (a, b) := widened (over s) r in
  Piece (qmax a (fst range), qmin b (snd range)) l (qadd (size * drift s) (qabs (slope l) * r)).

Definition pieces (h : hints) : option (list piece) :=
  let g := grid_of (filter_bits h) in let i := N.of_nat (survivor h) in
  let k := BigQ.of_Q (gain h) in let range := whole_range in let c := numbers readout in
  if ((survivor h <? d)%nat && (length readout =? d)%nat && negb (qeq k 0))%bool then
    match all_passed d g side outer untouched (firstn (passing h) layers),
          skipn (passing h) layers with
    | Some f, l :: rest =>
        match singled_out d g side outer direction i k f l with
        | Some (start, r) =>
            Some (map (piece_of c (norm c) range r)
                      (followed d (grid_of (curve_bits h)) i (Line k start) (widened range r) rest))
        | None => None
        end
    | _, _ => None
    end
  else None.

Variable x : vector.
Hypothesis in_box : box d (vector_of lower) (vector_of upper) x.
Hypothesis one_weight_each : length direction = d.

Let t := dot d (vector_of direction) x.

Lemma in_side i : (i < d)%nat -> inside (side (N.of_nat i)) (x i).
Proof.
  intros H. unfold inside, side; cbn [fst snd].
  rewrite Nat2N.id, !val_of_Q, <- !(map_nth Q2R), RMicromega.Q2R_0. now apply in_box.
Qed.

Lemma in_outer i : (i < d)%nat -> inside outer (x i).
Proof.
  intros H. pose proof (in_all_cells d i H) as listed. unfold outer.
  induction (all_cells d) as [|j rest IH]; [easy|].
  apply inside_hull. destruct listed as [-> | listed]; auto using in_side.
Qed.

Lemma in_whole_range : inside whole_range t.
Proof.
  pose proof (sum_range_sound side (numbers direction) 0 x) as H.
  unfold whole_range, t, inside in *. cbn [N.of_nat] in H. destruct sum_range; cbn [fst snd] in *.
  rewrite !val_red, dot_weigh by easy. apply H. unfold numbers. rewrite map_length, one_weight_each.
  apply in_side.
Qed.

Lemma piece_of_sound r s y h : length readout = d -> Rabs (y - t) <= val r -> describes d s y h ->
  follows (piece_of (numbers readout) (norm (numbers readout)) whole_range r s) t
          (dot d (vector_of readout) h).
Proof.
  intros size near [within close]. unfold piece_of.
  pose proof (inside_widened _ r y t within ltac:(now rewrite Rabs_minus_sym)) as [? ?].
  destruct widened as [a b]. destruct in_whole_range. split; cbn [domain graph slack].
  - unfold inside; cbn [fst snd] in *. rewrite val_qmax, val_qmin. auto using Rmax_lub, Rmin_glb.
  - rewrite val_qadd, !val_mul, val_qabs, dot_weigh by easy. set (l := combination _ _ _).
    apply Rabs_through with (on l y).
    + unfold l. rewrite (on_combination _ _ _ 0). apply weigh_close.
      unfold numbers. rewrite map_length, size. exact close.
    + replace (on l y - on l t) with (val (slope l) * (y - t)) by (unfold on; ring).
      now apply Rabs_product; [apply Rle_refl|].
Qed.

Theorem pieces_sound h ps : pieces h = Some ps ->
  exists p, In p ps /\ follows p t (output d (network_of layers readout) x).
Proof.
  unfold pieces. destruct (Nat.ltb_spec (survivor h) d) as [cell|]; [|easy].
  destruct (Nat.eqb_spec (length readout) d) as [size|]; [|easy].
  destruct (qeq_spec (BigQ.of_Q (gain h)) 0) as [|nonzero]; [easy|]. rewrite val_0 in nonzero.
  assert (some_cell : (0 < d)%nat) by lia. cbn [andb negb].
  destruct all_passed as [f|] eqn:linear; [|easy].
  destruct (skipn _ layers) as [|l rest] eqn:later; [easy|].
  destruct singled_out as [[start r]|] eqn:single; [|easy]. intros [= <-].
  eapply (all_passed_sound _ _ _ _ x some_cell in_side in_outer) in linear;
    [|now apply untouched_sound].
  destruct (singled_out_sound _ _ _ _ x some_cell in_side in_outer _ _ _ _ _ _ _ _
    cell nonzero linear single) as (y & near & state).
  destruct (followed_sound d (grid_of (curve_bits h)) some_cell _ (Line _ start) _ rest y _
    (inside_widened _ _ _ _ in_whole_range near) state) as (s & listed & final).
  eexists. split; [apply in_map, listed|]. unfold output; cbn [network_of fst snd].
  rewrite <- (firstn_skipn (passing h) layers), later, map_app, fold_left_app.
  now apply piece_of_sound with y.
Qed.

End Network.
