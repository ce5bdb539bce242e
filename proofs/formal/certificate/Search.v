(** Bounds and signs on a whole interval, by splitting it into cells. *)

From Coq Require Import Reals ZArith List Lia Lra.
From PCNN.certificate Require Import Rationals Expressions ExactValues Enclosures Signs.
Import ListNotations.
Open Scope R_scope.

(** * Where to split

    At the simplest fraction in the middle third. That keeps the numbers short, and in the end it
    hits any rational kink or point of contact exactly. Nothing needs proving of it. *)

(** Continued fractions: the simplest in [a/b, c/d], for positive b and d. *)
Fixpoint simplest (fuel : nat) (a b c d : bigZ) : bigZ * bigZ :=
  let (k, rest) := BigZ.div_eucl a b in
  let above := (c - k * d)%bigZ in
  match fuel with
  | O => (k, 1%bigZ)
  | S fuel =>
      if BigZ.eqb rest 0 then (k, 1%bigZ) else
      if BigZ.leb d above then (BigZ.succ k, 1%bigZ) else
      let (p, q) := simplest fuel d above b rest in ((k * p + q)%bigZ, p)
  end.

Definition most_steps : nat := Nat.pow 2 13.

Definition middle (s : span) : bigQ :=
  let (a, b) := parts (fst s) in let (c, d) := parts (snd s) in
  let low := (a * d)%bigZ in let high := (c * b)%bigZ in let unit := (3 * b * d)%bigZ in
  let (p, q) := simplest most_steps (2 * low + high) unit (low + 2 * high) unit in
  let m := BigQ.Qq p (BigZ.to_N q) in
  if qle (fst s) m &&& qle m (snd s) then m else fst s.

Lemma middle_inside s : val (fst s) <= val (snd s) -> inside s (val (middle s)).
Proof.
  intros H. unfold middle. do 2 destruct parts. destruct simplest.
  set (m := BigQ.Qq _ _). destruct (qle_spec (fst s) m), (qle_spec m (snd s)); unfold inside; lra.
Qed.

(** [Open] asks for smaller cells, and [Unsettled] for more bits. [Failed] ends the search. *)
Inductive outcome := Shown | Open | Unsettled | Failed.

(** What a formula asks of its arguments. *)
Inductive condition :=
  Nonnegative (e : expr) | Positive (e : expr) | Either (one other : condition).

Fixpoint holds (k : condition) (t : R) : Prop :=
  match k with
  | Nonnegative e => 0 <= eval e t
  | Positive e => 0 < eval e t
  | Either one other => holds one t \/ holds other t
  end.

Section Arithmetic.
Variables (A : arithmetic) (depth : nat).

Definition cell_on (s : span) : cell A :=
  let m := middle s in
  {| ends := s; centre := m; all_of := around A s; centre_of := around A (m, m) |}.

Fixpoint split (test : cell A -> outcome) (fuel : nat) (s : span) : outcome :=
  let c := cell_on s in
  match test c, fuel with
  | Open, S fuel =>
      match split test fuel (fst s, centre c) with
      | Shown => split test fuel (centre c, snd s)
      | other => other
      end
  | Open, O => Unsettled
  | answer, _ => answer
  end.

(** Whether a smooth expression is exactly 0 at one end of the cell, and at least 0 on all of it. *)
Definition touches (c : cell A) : expr -> bool := rises A (nonnegative A c) c.

(** The test for |e| <= bound on the cells of an interval where e is smooth. *)
Definition smoothly_small (e : expr) (bound : bigQ) : cell A -> outcome :=
  let values := refined A 1 e in let room := shifted A bound in
  let above := Sub (Num bound) e in let below := Sub (Num bound) (Un Neg e) in
  let excess := enclose A (Sub (Un Abs e) (Num bound)) in
  fun c =>
  let V := values c in
  if (is_nonnegative A (room V) ||| touches c below)
     &&& (is_nonnegative A (room (negated A V)) ||| touches c above)
  then Shown else
  let X := excess (centre_of c) in
  if is_nonnegative A (negated A X) ||| vanishes above (centre c) ||| vanishes below (centre c)
  then Open else if is_positive A X then Failed else Unsettled.

Definition small (e : expr) (bound : bigQ) : cell A -> outcome :=
  let room := enclose A (Sub (Num bound) (Un Abs e)) in
  fun c =>
  if is_nonnegative A (room (all_of c)) then Shown else
  match smoothed A c e with
  | Some s =>
      if qle 0 bound &&& touches c s &&& touches c (Un Neg s) then Shown  (* s is 0 throughout *)
      else split (smoothly_small s bound) depth (ends c)
  | None => if is_positive A (negated A (room (centre_of c))) then Failed else Open
  end.

Fixpoint is_met (c : cell A) (k : condition) : bool :=
  let if_smooth test e := match smoothed A c e with Some s => test A c s | None => false end in
  match k with
  | Nonnegative e => plainly_nonnegative A c e ||| if_smooth nonnegative e
  | Positive e => is_positive A (enclose A e (all_of c)) ||| if_smooth positive e
  | Either one other => is_met c one ||| is_met c other
  end.

Fixpoint is_broken (c : cell A) (k : condition) : bool :=
  match k with
  | Nonnegative e => is_positive A (enclose A (Un Neg e) (centre_of c))
  | Positive e => is_nonnegative A (enclose A (Un Neg e) (centre_of c)) ||| vanishes e (centre c)
                  ||| vanishes e (fst (ends c)) ||| vanishes e (snd (ends c))
  | Either one other => is_broken c one &&& is_broken c other
  end.

Definition met (k : condition) (c : cell A) : outcome :=
  if is_met c k then Shown else if is_broken c k then Failed else Open.

Variable has : interval A -> R -> Prop.
Hypothesis arithmetic_sound : sound A has.

Lemma cell_on_proper s : val (fst s) <= val (snd s) -> proper A has (cell_on s).
Proof.
  intros H. split; [now apply middle_inside|]. split; [|apply arithmetic_sound].
  apply arithmetic_sound. split; apply Rle_refl.
Qed.

Lemma split_sound test t (P : Prop) fuel : forall s, inside s t ->
  (forall c, proper A has c -> inside (ends c) t -> (forall z, inside (ends c) z -> inside s z) ->
             test c = Shown -> P) ->
  split test fuel s = Shown -> P.
Proof.
  induction fuel as [|fuel IH]; intros s Ht H; cbn [split];
    assert (ordered : val (fst s) <= val (snd s)) by (destruct Ht; lra);
    destruct (test (cell_on s)) eqn:E; try easy;
    try (intros _; now apply (H _ (cell_on_proper s ordered))).
  pose proof (middle_inside s ordered) as Hm. cbn [cell_on centre].
  destruct (split test fuel (fst s, middle s)) eqn:left; try easy. intros right.
  destruct (Rle_dec t (val (middle s))); [revert left | revert right]; apply IH.
  1, 3: unfold inside in *; cbn [fst snd]; lra.
  all: intros c Hc Hct part; apply (H c Hc Hct); intros z Hz%part.
  all: unfold inside in *; cbn [fst snd] in *; lra.
Qed.

Tactic Notation "case_test" "as" ident(E) :=
  match goal with |- (if ?test then _ else _) = _ -> _ => destruct test eqn:E end.

Lemma touches_sound c e t : proper A has c -> inside (ends c) t -> smooth_on (ends c) e ->
  touches c e = true -> 0 <= eval e t.
Proof.
  intros Hc Ht He.
  exact (rises_sound A c _ (nonnegative_sound A has arithmetic_sound c Hc) e t He Ht).
Qed.

Lemma smoothly_small_sound e bound c t : proper A has c -> inside (ends c) t ->
  smooth_on (ends c) e -> smoothly_small e bound c = Shown -> Rabs (eval e t) <= val bound.
Proof.
  intros Hc Ht He. unfold smoothly_small.
  case_test as E; [intros _ | clear E; case_test as E; [easy | now destruct is_positive]].
  pose proof (refined_sound A has arithmetic_sound c Hc 1 e t He Ht) as V.
  pose proof (fun e => touches_sound c e t Hc Ht) as touch.
  destruct arithmetic_sound as [_ _ _ shift negate sign _].
  apply both_true in E as [low%either_true high%either_true]. apply Rabs_bounds. split.
  - destruct low as [H | H]; [pose proof (sign _ _ H (shift _ _ _ V)); lra|].
    apply touch in H; [revert H; evaluate; lra | now apply smooth_on_sub, smooth_on_neg].
  - destruct high as [H | H]; [pose proof (sign _ _ H (shift _ _ _ (negate _ _ V))); lra|].
    apply touch in H; [revert H; evaluate; lra | now apply smooth_on_sub].
Qed.

Lemma small_sound e bound c t : proper A has c -> inside (ends c) t ->
  small e bound c = Shown -> Rabs (eval e t) <= val bound.
Proof.
  intros Hc Ht. unfold small. destruct is_nonnegative eqn:E.
  { apply (plainly_nonnegative_sound A has arithmetic_sound c Hc _ t Ht) in E.
    revert E. evaluate. lra. }
  pose proof (smoothed_sound A has arithmetic_sound c Hc e) as same.
  destruct smoothed as [s|]; [|now destruct is_positive]. destruct (same t Ht) as [_ <-].
  assert (Hs : smooth_on (ends c) s) by (intros z Hz; now apply same). case_test as zero.
  - apply both_true in zero as [[H%qle_true low]%both_true high]. rewrite val_0 in H.
    apply (touches_sound c _ t) in low, high; auto using smooth_on_neg.
    cbn [eval eval_unary] in high. intros _. apply Rabs_bounds. lra.
  - apply (split_sound _ t _ _ _ Ht). intros c' Hc' Ht' part.
    apply smoothly_small_sound; try easy. intros z Hz. now apply Hs, part.
Qed.

Lemma met_sound k c t : proper A has c -> inside (ends c) t -> met k c = Shown -> holds k t.
Proof.
  intros Hc Ht. unfold met. destruct is_met eqn:E; [intros _ | now destruct is_broken].
  induction k as [e | e | one IH other IH']; apply either_true in E as [E | E]; cbn [holds]; auto.
  1: now apply (plainly_nonnegative_sound A has arithmetic_sound c).
  2: now apply (is_positive_sound _ _ arithmetic_sound _ _ E), enclosed.
  all: pose proof (smoothed_sound A has arithmetic_sound c Hc e) as same.
  all: destruct smoothed as [s|]; [destruct (same t Ht) as [_ <-] | easy].
  - apply (nonnegative_sound A has arithmetic_sound c Hc); [intros z Hz; now apply same | easy ..].
  - apply (positive_sound A has arithmetic_sound c Hc); [intros z Hz; now apply same | easy ..].
Qed.

End Arithmetic.

(** * More bits where fewer do not settle it *)

Fixpoint search (test : forall A, nat -> cell A -> outcome) (precisions : list BinNums.positive)
    (s : span) : bool :=
  match precisions with
  | [] => false
  | n :: more =>
      let A := with_bits n in let depth := (2 * Pos.to_nat n)%nat in
      match split A (test A depth) depth s with
      | Shown => true | Failed => false | _ => search test more s
      end
  end.

Lemma search_sound test s t (P : Prop) precisions : inside s t ->
  (forall A has depth c, sound A has -> proper A has c -> inside (ends c) t ->
                         test A depth c = Shown -> P) ->
  search test precisions s = true -> P.
Proof.
  intros Ht H. induction precisions as [|n more IH]; cbn [search]; [easy|].
  destruct (with_bits_sound n) as [has S]. destruct split eqn:E; try easy. intros _.
  revert E. apply (split_sound _ has S _ t _ _ _ Ht). eauto.
Qed.

Definition stays_small (e : expr) (bound : bigQ) := search (fun A depth => small A depth e bound).

Definition stays_met (k : condition) := search (fun A _ => met A k).

Theorem stays_small_sound e bound precisions s t :
  inside s t -> stays_small e bound precisions s = true -> Rabs (eval e t) <= val bound.
Proof.
  intros Ht. apply (search_sound _ _ t _ _ Ht). intros A has depth c S. now apply small_sound.
Qed.

Theorem stays_met_sound k precisions s t :
  inside s t -> stays_met k precisions s = true -> holds k t.
Proof. intros Ht. apply (search_sound _ _ t _ _ Ht). intros A has _ c S. now apply met_sound. Qed.
