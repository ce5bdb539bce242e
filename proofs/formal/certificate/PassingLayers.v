(** The first layers, in which no ReLU acts on the box.

    While every cell passes and all have one bias, the state is one filter applied to x, plus a
    constant. The layer after these must kill every cell but one, which then holds nearly a.x. *)

From Coq Require Import Reals NArith ZArith QArith List Lia Lra.
From PCNN Require Import Model.
From PCNN.certificate Require Import Weights Rationals WeightedSums.
Import ListNotations.
Open Scope R_scope.

(** * Filters as polynomials *)

Fixpoint filter_sum (us ws : list bigQ) : list bigQ :=
  match us, ws with
  | u :: us, w :: ws => qadd u w :: filter_sum us ws
  | [], rest | rest, [] => rest
  end.

Definition multiple (u : bigQ) (ws : list bigQ) : list bigQ :=
  if qeq u 0 then [] else map (BigQ.mul u) ws.

Fixpoint filter_product (us ws : list bigQ) : list bigQ :=
  match us with
  | [] => []
  | u :: us => filter_sum (multiple u ws) (0%bigQ :: filter_product us ws)
  end.

Lemma weigh_sum us : forall ws g, weigh (filter_sum us ws) g = weigh us g + weigh ws g.
Proof.
  induction us as [|u us IH]; intros [|w ws] g; cbn [filter_sum weigh]; rewrite ?IH, ?val_qadd;
    ring.
Qed.

Lemma weigh_multiple u ws g : weigh (multiple u ws) g = val u * weigh ws g.
Proof.
  unfold multiple. destruct (qeq_spec u 0) as [-> | _]; [rewrite val_0; cbn [weigh]; ring|].
  revert g. induction ws as [|w ws IH]; intros g; cbn [map weigh]; rewrite ?IH, ?val_mul; ring.
Qed.

Lemma weigh_product ws c us : forall g,
  weigh us (fun k => weigh ws (fun m => g (k + m)%nat) + c)
  = weigh (filter_product us ws) g + val (fold_right qadd 0%bigQ us) * c.
Proof.
  induction us as [|u us IH]; intros g; cbn [filter_product weigh fold_right Nat.add].
  - rewrite val_0. ring.
  - rewrite weigh_sum, weigh_multiple, (IH (fun k => g (S k))), val_qadd. cbn [weigh].
    rewrite val_0. change (fun m => g m) with g. ring.
Qed.

Lemma weigh_tidy grid r ws : forall g, (forall k, Rabs (g k) <= r) ->
  Rabs (weigh ws g - weigh (map (tidy grid) ws) g) <= INR (length ws) * (val (unit_of grid) * r).
Proof.
  induction ws as [|w ws IH]; intros g H; cbn [map weigh length].
  - apply Rabs_bounds. cbn. lra.
  - pose proof (Rabs_product _ _ _ _ (tidy_close grid w) (H O)).
    specialize (IH (fun k => g (S k)) (fun k => H (S k))). rewrite S_INR, Rabs_bounds in *. lra.
Qed.

(** The range of a weighted sum, given the range of each term. *)
Fixpoint sum_range (ws : list bigQ) (sides : N -> span) (k : N) : span :=
  match ws with
  | [] => (0%bigQ, 0%bigQ)
  | w :: rest =>
      let others := sum_range rest sides (N.succ k) in
      if qeq w 0 then others else added (scaled w (sides k)) others
  end.

Lemma sum_range_sound sides ws : forall j g,
  (forall k, (k < length ws)%nat -> inside (sides (N.of_nat (j + k))) (g k)) ->
  inside (sum_range ws sides (N.of_nat j)) (weigh ws g).
Proof.
  induction ws as [|w ws IH]; intros j g H; cbn [sum_range weigh length] in *.
  - unfold inside; cbn [fst snd]. rewrite val_0. lra.
  - rewrite <- Nat2N.inj_succ. specialize (IH (S j) (fun k => g (S k))).
    lapply IH; [clear IH; intros IH | intros k Hk; rewrite Nat.add_succ_comm; apply H; lia].
    destruct (qeq_spec w 0) as [-> | _]; [now rewrite val_0, Rmult_0_l, Rplus_0_l|].
    apply inside_added, IH. apply inside_scaled. rewrite <- (Nat.add_0_r j). apply H. lia.
Qed.

Lemma weigh_seq f n : forall j g,
  weigh (map f (seq j n)) g = sum n (fun k => val (f (j + k)%nat) * g k).
Proof.
  induction n as [|n IH]; intros j g; [reflexivity|].
  rewrite sum_first, Nat.add_0_r. cbn [seq map weigh]. rewrite IH. f_equal.
  apply sum_ext. intros k _. now rewrite Nat.add_succ_comm.
Qed.

Section Box.
Variables (d : nat) (g : grid) (side : N -> span) (outer : span).

(** Each cell is within [error] of [constant] plus the filter [weights] applied to x. *)
Record filtered := Filtered { weights : list bigQ; constant : bigQ; error : bigQ }.

(** The cells before their biases are taken off. *)
Definition convolved (l : rational_layer) (f : filtered) : filtered :=
  let taps := numbers (filter_taps l) in
  let exact := filter_product taps (weights f) in
  let rounding := (whole (Z.of_nat (length exact)) * (unit_of g * reach outer))%bigQ in
  Filtered (map (tidy g) exact) (fold_right qadd 0%bigQ taps * constant f)
           (tidy_up g (qadd (norm taps * error f) rounding)).

Definition range_at (ws : list bigQ) (i : N) : span :=
  sum_range ws (fun k => side (back (N.of_nat d) i k)) 0.

(** Whether each cell's range passes the test. The range over [outer] serves all cells at once. *)
Definition each_cell (f : filtered) (test : N -> span -> bool) : bool :=
  let finished s := widened (added s (constant f, constant f)) (error f) in
  let common := finished (sum_range (weights f) (fun _ => outer) 0) in
  forallb (fun i => if test i common then true else test i (finished (range_at (weights f) i)))
          (all_cells d).

Definition passed (f : filtered) (l : rational_layer) : option filtered :=
  let f := convolved l f in let b := BigQ.of_Q (fill l) in
  let f := Filtered (weights f) (BigQ.red (qsub (constant f) b)) (error f) in
  match special l with
  | [] => if each_cell f (fun _ s => qle 0 (fst s)) then Some f else None
  | _ => None
  end.

Fixpoint all_passed (f : filtered) (layers : list rational_layer) : option filtered :=
  match layers with
  | [] => Some f
  | l :: rest => match passed f l with Some f => all_passed f rest | None => None end
  end.

(** The direction, as the filter that computes a.x in the cell i. *)
Definition as_filter (a : list Q) (i : N) : list bigQ :=
  map (fun k => BigQ.of_Q (nth (N.to_nat (back (N.of_nat d) i (N.of_nat k))) a 0%Q)) (seq 0 d).

(** If l leaves only the cell i alive, a pair (c, r): that cell is then [relu (gain * y + c)], for
    some y within r of a.x. *)
Definition singled_out (a : list Q) (i : N) (gain : bigQ) (f : filtered) (l : rational_layer) :=
  let f := convolved l f in let bias j := BigQ.of_Q (bias_at l j) in
  if each_cell f (fun j s => if N.eqb j i then true else qle (snd s) (bias j)) then
    let gap := range_at (filter_sum (weights f) (multiple (- gain) (as_filter a i))) i in
    Some (BigQ.red (qsub (constant f) (bias i)),
          tidy_up g (qadd (error f) (reach gap) * qabs (BigQ.inv gain)))
  else None.

Variable x : vector.
Hypothesis some_cell : (0 < d)%nat.
Hypothesis in_box : forall i, (i < d)%nat -> inside (side (N.of_nat i)) (x i).
Hypothesis in_outer : forall i, (i < d)%nat -> inside outer (x i).

Definition applied (ws : list bigQ) (i : nat) : R := weigh ws (fun k => x (behind d i k)).

Definition models (f : filtered) (h : vector) : Prop := forall i, (i < d)%nat ->
  Rabs (h i - (applied (weights f) i + val (constant f))) <= val (error f).

Definition untouched : filtered := Filtered [1%bigQ] 0 0.

Lemma untouched_sound : models untouched x.
Proof.
  intros i Hi. unfold applied, behind; cbn [untouched weights constant error weigh].
  rewrite Nat.mul_0_r, Nat.add_0_r, Nat.mod_small, val_0, val_1, Rabs_bounds by easy. lra.
Qed.

Lemma convolved_sound l f h : models f h ->
  models (convolved l f) (fun i => before_relu d l h i + Q2R (bias_at l (N.of_nat i))).
Proof.
  intros H i Hi. unfold before_relu, convolved; cbn [weights constant error].
  set (taps := numbers _). eapply Rle_trans; [|apply tidy_up_above].
  rewrite val_qadd, !val_mul, val_whole, <- INR_IZR_INZ.
  pose proof (weigh_close taps _ _ _ (fun k _ => H _ (behind_lt d i k some_cell))) as carried.
  erewrite (weigh_ext taps (fun k => _ + _)) in carried.
  2: { intros k. unfold applied. erewrite weigh_ext; [reflexivity|].
       intros m. cbn beta. now rewrite behind_behind. }
  rewrite (weigh_product _ _ taps (fun k => x (behind d i k))) in carried.
  pose proof (weigh_tidy g _ (filter_product taps (weights f)) _
    (fun k => within_reach _ _ (in_outer _ (behind_lt d i k some_cell)))) as rounded.
  unfold applied. rewrite Rabs_bounds in *. lra.
Qed.

Lemma range_at_sound ws i : inside (range_at ws (N.of_nat i)) (applied ws i).
Proof.
  apply (sum_range_sound _ ws 0). intros k _. rewrite back_behind. now apply in_box, behind_lt.
Qed.

Lemma each_cell_sound f h test i : models f h -> each_cell f test = true -> (i < d)%nat ->
  exists s, test (N.of_nat i) s = true /\ inside s (h i).
Proof.
  intros H checked Hi. unfold each_cell in checked. rewrite forallb_forall in checked.
  specialize (checked _ (in_all_cells d i Hi)).
  assert (finish : forall s, inside s (applied (weights f) i) ->
    inside (widened (added s (constant f, constant f)) (error f)) (h i)).
  { intros s within. eapply inside_widened; [|now apply H].
    apply inside_added; [easy | split; apply Rle_refl]. }
  destruct (test _ _) eqn:E in checked; eexists; (split; [eassumption | apply finish]).
  - apply (sum_range_sound _ _ 0). intros k _. now apply in_outer, behind_lt.
  - apply range_at_sound.
Qed.

Lemma passed_sound f l f' h :
  models f h -> passed f l = Some f' -> models f' (step d h (layer_of l)).
Proof.
  intros H%(convolved_sound l). unfold passed. destruct (special l) eqn:uniform; [|easy].
  set (next := Filtered _ _ _). destruct (each_cell next _) eqn:checked; [|easy]. intros [= <-].
  assert (model : models next (before_relu d l h)).
  { intros i Hi. specialize (H i Hi). cbn beta in H. unfold bias_at in H. rewrite uniform in H.
    cbn [next weights constant error lookup] in *.
    rewrite val_red, val_qsub, val_of_Q, Rabs_bounds in *. lra. }
  intros i Hi. destruct (each_cell_sound _ _ _ i model checked Hi) as (s & low%qle_true & ? & _).
  rewrite val_0 in low. rewrite step_weigh, relu_alive by lra. now apply model.
Qed.

Lemma all_passed_sound layers f' : forall f h, models f h -> all_passed f layers = Some f' ->
  models f' (fold_left (step d) (map layer_of layers) h).
Proof.
  induction layers as [|l rest IH]; intros f h H; cbn [all_passed map fold_left].
  { now intros [= <-]. }
  destruct (passed f l) eqn:E; [|easy]. eauto using passed_sound.
Qed.

Lemma as_filter_sound a i :
  (i < d)%nat -> applied (as_filter a (N.of_nat i)) i = dot d (vector_of a) x.
Proof.
  intros Hi. unfold applied, as_filter, dot. rewrite weigh_seq. symmetry.
  rewrite <- (sum_around d i) by easy. apply sum_ext. intros k _.
  rewrite back_behind, Nat2N.id, val_of_Q, <- (map_nth Q2R), RMicromega.Q2R_0. reflexivity.
Qed.

Theorem singled_out_sound a i gain f l h c r : (i < d)%nat -> val gain <> 0 -> models f h ->
  singled_out a (N.of_nat i) gain f l = Some (c, r) ->
  exists y, Rabs (y - dot d (vector_of a) x) <= val r /\ forall j, (j < d)%nat ->
  step d h (layer_of l) j =
    if N.eqb (N.of_nat j) (N.of_nat i) then relu (val gain * y + val c) else 0.
Proof.
  intros Hi nonzero H%(convolved_sound l). unfold singled_out.
  set (next := convolved l f) in *. clearbody next.
  destruct (each_cell next _) eqn:checked; [|easy]. set (gap := filter_sum _ _).
  intros [= Hc <-]. exists ((before_relu d l h i - val c) / val gain). split.
  - eapply Rle_trans; [|apply tidy_up_above]. rewrite val_mul, val_qadd, val_qabs, val_inv.
    replace (_ - dot _ _ _)
      with ((before_relu d l h i - val c - val gain * dot d (vector_of a) x) * / val gain)
      by now field.
    apply Rabs_product; [|apply Rle_refl].
    pose proof (within_reach _ _ (range_at_sound gap i)) as small.
    unfold applied, gap at 1 in small.
    rewrite weigh_sum, weigh_multiple, val_opp in small. specialize (H i Hi).
    rewrite <- (as_filter_sound a i Hi), <- Hc, val_red, val_qsub, val_of_Q.
    unfold applied in *. rewrite Rabs_bounds in *. lra.
  - intros j Hj. rewrite step_weigh.
    destruct (each_cell_sound _ _ _ j H checked Hj) as (s & dead & _ & high).
    destruct (N.eqb_spec (N.of_nat j) (N.of_nat i)) as [->%Nat2N.inj|]; [f_equal; now field|].
    apply qle_true in dead. rewrite val_of_Q in dead. apply relu_dead. lra.
Qed.

End Box.
