(** The sign of an expression on one cell, and the smooth expression that it equals there. *)

From Coq Require Import Reals ZArith Lia Lra.
From PCNN.certificate Require Import Functions Rationals Expressions ExactValues Enclosures.
Open Scope R_scope.

(** Unlike [&&] and [||], these leave their second argument alone when the first decides. *)
Notation "a &&& b" := (if a then b else false) (at level 40, left associativity).
Notation "a ||| b" := (if a then true else b) (at level 50, left associativity).

Lemma both_true (a b : bool) : a &&& b = true -> a = true /\ b = true.
Proof. now destruct a. Qed.

Lemma either_true (a b : bool) : a ||| b = true -> a = true \/ b = true.
Proof. destruct a; auto. Qed.

(** A cell, one of its points, and intervals around both. *)
Record cell (A : arithmetic) :=
  { ends : span; centre : bigQ; all_of : interval A; centre_of : interval A }.
Arguments ends {A}. Arguments centre {A}. Arguments all_of {A}. Arguments centre_of {A}.

Section Arithmetic.
Variable A : arithmetic.

(** The enclosure of a smooth expression by the mean value theorem, used n times over. *)
Fixpoint refined (n : nat) (e : expr) : cell A -> interval A :=
  let f := enclose A e in
  match n with
  | O => fun c => f (all_of c)
  | S n => let slopes := refined n (derivative e) in
           fun c => centred A (f (all_of c)) (f (centre_of c)) (slopes c) (all_of c) (centre_of c)
  end.

(** A smooth expression is at least 0 if it is exactly 0 at one end, and rises from there. *)
Definition rises (at_least_0 : expr -> bool) (c : cell A) (e : expr) : bool :=
  vanishes e (fst (ends c)) &&& at_least_0 (derivative e)
  ||| vanishes e (snd (ends c)) &&& at_least_0 (Un Neg (derivative e)).

Fixpoint nonnegative_to (order : nat) (c : cell A) (e : expr) : bool :=
  is_nonnegative A (refined 1 e c)
  ||| match order with O => false | S n => rises (nonnegative_to n c) c e end.

Definition nonnegative := nonnegative_to 6.

Definition positive (c : cell A) (e : expr) : bool :=
  is_positive A (enclose A e (all_of c)) ||| is_positive A (refined 1 e c).

Definition plainly_nonnegative (c : cell A) (e : expr) : bool :=
  is_nonnegative A (enclose A e (all_of c)).

Definition when (test : bool) (e : expr) : option expr := if test then Some e else None.

Definition unary_on (c : cell A) (op : unary) (u : expr) : option expr :=
  match op with
  | Inv => when (positive c u ||| positive c (Un Neg u)) (Un Inv u)
  | Ln => when (positive c u) (Un Ln u)
  | Sqrt => if positive c u then Some (Un Sqrt u) else when (nonnegative c (Un Neg u)) (Int 0)
  | XLnX => if positive c u then Some (Bin Mul u (Un Ln u))
            else when (nonnegative c (Un Neg u)) (Int 0)
  | Abs => if nonnegative c u then Some u else when (nonnegative c (Un Neg u)) (Un Neg u)
  | Sign => if nonnegative c u then Some (Int 1) else when (positive c (Un Neg u)) (Int (-1))
  | _ => Some (Un op u)
  end.

Definition binary_on (c : cell A) (op : binary) (u v : expr) : option expr :=
  match op with
  | Max => if nonnegative c (Sub u v) then Some u else when (nonnegative c (Sub v u)) v
  | Power => if positive c u then Some (Un Exp (Bin Mul v (Un Ln u)))
             else when (nonnegative c (Un Neg u) &&& positive c v) (Int 0)
  | _ => Some (Bin op u v)
  end.

Definition is_max (op : binary) : bool := match op with Max => true | _ => false end.

(** The loser of a maximum need not be smooth. *)
Fixpoint smoothed (c : cell A) (e : expr) : option expr :=
  match e with
  | Un op u => match smoothed c u with Some u => unary_on c op u | None => None end
  | Bin op u v =>
      match smoothed c u, smoothed c v with
      | Some u, Some v => binary_on c op u v
      | Some u, None => when (is_max op &&& plainly_nonnegative c (Sub u v)) u
      | None, Some v => when (is_max op &&& plainly_nonnegative c (Sub v u)) v
      | None, None => None
      end
  | _ => Some e
  end.

Variable has : interval A -> R -> Prop.
Hypothesis arithmetic_sound : sound A has.

Definition proper (c : cell A) : Prop :=
  inside (ends c) (val (centre c)) /\ has (centre_of c) (val (centre c)) /\
  forall t, inside (ends c) t -> has (all_of c) t.

Variable c : cell A.
Hypothesis cell_proper : proper c.

Lemma enclosed e t : inside (ends c) t -> has (enclose A e (all_of c)) (eval e t).
Proof. intros H. now apply arithmetic_sound, cell_proper. Qed.

Lemma refined_sound n : forall e t, smooth_on (ends c) e -> inside (ends c) t ->
  has (refined n e c) (eval e t).
Proof.
  induction n as [|n IH]; intros e t He Ht; cbn [refined]; [now apply enclosed|].
  destruct cell_proper as (Hm & HM & HT). pose proof (enclosed e t Ht) as plain.
  destruct (mean_value _ e _ t He Hm Ht) as (z & Hz & equation). rewrite equation in *.
  apply arithmetic_sound; auto using smooth_on_derivative. now apply arithmetic_sound.
Qed.

Lemma smooth_on_neg s e : smooth_on s e -> smooth_on s (Un Neg e).
Proof. intros H t Ht. split; [now apply H | easy]. Qed.

Lemma smooth_on_sub s u v : smooth_on s u -> smooth_on s v -> smooth_on s (Sub u v).
Proof. intros Hu Hv t Ht. repeat split; auto. Qed.

Definition shows_nonnegative (test : expr -> bool) : Prop :=
  forall e t, smooth_on (ends c) e -> inside (ends c) t -> test e = true -> 0 <= eval e t.

Lemma rises_sound test : shows_nonnegative test -> shows_nonnegative (rises test c).
Proof.
  intros H e t He Ht. pose proof (smooth_on_derivative _ _ He) as He'.
  intros [E | E]%either_true; apply both_true in E as [zero%vanishes_sound slope].
  - destruct (mean_value _ e (val (fst (ends c))) t He) as (z & Hz & ->); unfold inside in *;
    try lra.
    apply (H _ z) in slope; [nra | easy ..].
  - destruct (mean_value _ e (val (snd (ends c))) t He) as (z & Hz & ->); unfold inside in *;
    try lra.
    apply (H _ z) in slope; [cbn [eval eval_unary] in slope; nra | now apply smooth_on_neg | easy].
Qed.

Lemma nonnegative_sound : shows_nonnegative (nonnegative c).
Proof.
  unfold nonnegative. generalize 6%nat.
  induction n as [|n IH]; intros e t He Ht [H | H]%either_true;
    try (apply (is_nonnegative_sound _ _ arithmetic_sound _ _ H); now apply refined_sound); [easy|].
  now apply (rises_sound _ IH).
Qed.

Lemma positive_sound e t :
  smooth_on (ends c) e -> inside (ends c) t -> positive c e = true -> 0 < eval e t.
Proof.
  intros He Ht [H | H]%either_true; apply (is_positive_sound _ _ arithmetic_sound _ _ H);
    auto using enclosed, refined_sound.
Qed.

Lemma plainly_nonnegative_sound e t :
  inside (ends c) t -> plainly_nonnegative c e = true -> 0 <= eval e t.
Proof. intros Ht H. now apply (is_nonnegative_sound _ _ arithmetic_sound _ _ H), enclosed. Qed.

Definition agrees (result : option expr) (t x : R) : Prop :=
  match result with Some s => smooth s t /\ eval s t = x | None => True end.

(** Goes through the tests in the goal, and keeps the sign at t that each success shows. *)
Ltac signs t :=
  repeat match goal with
  | |- context [nonnegative c ?e] =>
      let E := fresh in destruct (nonnegative c e) eqn:E;
      [apply (nonnegative_sound e t) in E; [revert E | auto using smooth_on_neg, smooth_on_sub ..]|]
  | |- context [positive c ?e] =>
      let E := fresh in destruct (positive c e) eqn:E;
      [apply (positive_sound e t) in E; [revert E | auto using smooth_on_neg ..]|]
  end; cbn [when agrees]; try easy; evaluate; cbn [smooth regular eval]; intros.

Lemma unary_on_sound op u t : smooth_on (ends c) u -> inside (ends c) t ->
  agrees (unary_on c op u) t (eval_unary op (eval u t)).
Proof.
  intros Hu Ht. pose proof (Hu t Ht). destruct op; cbn [unary_on]; signs t; repeat split; try easy.
  all: try (unfold Rabs; try destruct Rcase_abs; try destruct Rlt_dec; lra).
  - rewrite sqrt_neg_0; lra.
  - rewrite ln_vanishes; lra.
Qed.

Lemma binary_on_sound op u v t :
  smooth_on (ends c) u -> smooth_on (ends c) v -> inside (ends c) t ->
  agrees (binary_on c op u v) t (eval_binary op (eval u t) (eval v t)).
Proof.
  intros Hu Hv Ht. pose proof (Hu t Ht). pose proof (Hv t Ht).
  destruct op; cbn [binary_on]; signs t; repeat split; try easy.
  all: try (unfold Rmax; destruct Rle_dec; lra).
  all: try (now rewrite power_positive); rewrite power_vanishes; lra.
Qed.

Theorem smoothed_sound e : forall t, inside (ends c) t -> agrees (smoothed c e) t (eval e t).
Proof.
  induction e as [| | |op u IHu|op u IHu v IHv]; intros t Ht; cbn [smoothed eval]; try easy.
  - destruct (smoothed c u) as [su|]; [|easy]. destruct (IHu t Ht) as [_ <-].
    apply unary_on_sound; [intros z Hz; now apply IHu | easy].
  - destruct (smoothed c u) as [su|], (smoothed c v) as [sv|]; [| | |easy].
    + destruct (IHu t Ht) as [_ <-], (IHv t Ht) as [_ <-].
      apply binary_on_sound; [intros z Hz; now apply IHu | intros z Hz; now apply IHv | easy].
    + destruct op, plainly_nonnegative eqn:E; try easy. destruct (IHu t Ht) as [? <-].
      apply (plainly_nonnegative_sound _ t Ht) in E. split; [easy|]. revert E. evaluate.
      intros. rewrite Rmax_left; lra.
    + destruct op, plainly_nonnegative eqn:E; try easy. destruct (IHv t Ht) as [? <-].
      apply (plainly_nonnegative_sound _ t Ht) in E. split; [easy|]. revert E. evaluate.
      intros. rewrite Rmax_right; lra.
Qed.

End Arithmetic.

(* Unfolded, its six levels are a very large term. *)
Strategy opaque [nonnegative].
