(** Profiles as they are written: their values, their domains, and expressions that compute them.

    An exported file states its profile and its domain in Coq's ordinary terms. The kernel finds
    those equal to [value] and [needs] below, so the file's writer can leave no condition out. *)

From Coq Require Import Reals ZArith List Lia Lra.
From PCNN.certificate Require Import Functions Rationals Expressions Search.
Import ListNotations.
Open Scope R_scope.

Inductive function :=
  | Negative | Reciprocal | Over (n : BinNums.positive) | Raised (n : nat) | Root | Absolute
  | Exponential | Logarithm | Sine | Cosine | Tangent | Arcsine | Arccosine | Arctangent
  | Arccotangent | Sinh | Cosh | Tanh | Arcsinh
  | SelfPower.  (* x to the power x, the one real power that is defined where both are 0 *)

Inductive operator :=
  Sum | Difference | Product | Quotient | Maximum | Minimum | RealPower | OddRoot.

Inductive formula :=
  | Argument | Integer (n : Z) | HalfTurn
  | Call (f : function) (a : formula) | Join (op : operator) (a b : formula).

Definition function_value (f : function) (x : R) : R :=
  match f with
  | Negative => - x | Reciprocal => / x | Over n => x / IZR (Zpos n) | Raised n => x ^ n
  | Root => sqrt x | Absolute => Rabs x | Exponential => exp x | Logarithm => ln x
  | Sine => sin x | Cosine => cos x | Tangent => tan x
  | Arcsine => asin x | Arccosine => acos x | Arctangent => atan x | Arccotangent => acot x
  | Sinh => sinh x | Cosh => cosh x | Tanh => tanh x | Arcsinh => arcsinh x
  | SelfPower => power x x
  end.

Definition function_needs (f : function) (x : R) : list Prop :=
  match f with
  | Reciprocal => [x <> 0]
  | Root | SelfPower => [0 <= x]
  | Logarithm => [0 < x]
  | Tangent => [cos x <> 0]
  | Arcsine | Arccosine => [-1 <= x; x <= 1]
  | _ => []
  end.

Definition operator_value (op : operator) (x y : R) : R :=
  match op with
  | Sum => x + y | Difference => x - y | Product => x * y | Quotient => x / y
  | Maximum => Rmax x y | Minimum => Rmin x y | RealPower => power x y | OddRoot => odd_root x y
  end.

Definition operator_needs (op : operator) (x y : R) : list Prop :=
  match op with
  | Quotient => [y <> 0]
  | RealPower => [0 <= x; 0 < x \/ 0 < y]
  | OddRoot => [0 < x]
  | _ => []
  end.

Fixpoint value (p : formula) (t : R) : R :=
  match p with
  | Argument => t | Integer n => IZR n | HalfTurn => PI
  | Call f a => function_value f (value a t)
  | Join op a b => operator_value op (value a t) (value b t)
  end.

Fixpoint needs (p : formula) (t : R) : list Prop :=
  match p with
  | Call f a => needs a t ++ function_needs f (value a t)
  | Join op a b => needs a t ++ needs b t ++ operator_needs op (value a t) (value b t)
  | _ => []
  end.

Fixpoint all_hold (facts : list Prop) : Prop :=
  match facts with [] => True | [P] => P | P :: rest => P /\ all_hold rest end.

Lemma all_hold_cons P rest : all_hold (P :: rest) <-> P /\ all_hold rest.
Proof. destruct rest; cbn; tauto. Qed.

Lemma all_hold_app some more : all_hold (some ++ more) <-> all_hold some /\ all_hold more.
Proof. induction some as [|P rest IH]; [cbn|cbn [app]; rewrite !all_hold_cons]; tauto. Qed.

(** * Expressions and conditions *)

Definition Half (e : expr) : expr := Div e (Int 2).
Definition Nonzero (e : expr) : condition := Either (Positive e) (Positive (Un Neg e)).

Definition arcsine (e : expr) : expr :=
  Bin Mul (Int 2) (Un Atan (Div e (Bin Add (Int 1) (Un Sqrt (Sub (Int 1) (Un (Pow 2) e)))))).

Definition exponent_in (e : expr) : option expr :=
  match e with Un Exp u => Some u | _ => None end.

(** The u of a sum 1 + exp u, in either order. *)
Definition softplus_argument (e : expr) : option expr :=
  match e with
  | Bin Add a b =>
      if is_number 1 a then exponent_in b else if is_number 1 b then exponent_in a else None
  | _ => None
  end.

(** As written, ln (1 + exp u) has wide enclosures wherever u is large. *)
Definition logarithm (e : expr) : expr :=
  match softplus_argument e with
  | Some u => Bin Add (Bin Max u (Int 0)) (Un Ln (Bin Add (Int 1) (Un Exp (Un Neg (Un Abs u)))))
  | None => Un Ln e
  end.

Definition function_expr (f : function) (e : expr) : expr :=
  match f with
  | Negative => Un Neg e | Reciprocal => Un Inv e | Raised n => Un (Pow n) e
  | Over n => Bin Mul e (Num (BigQ.inv (whole (Zpos n))))
  | Root => Un Sqrt e | Absolute => Un Abs e | Exponential => Un Exp e | Logarithm => logarithm e
  | Sine => Un Sin e | Cosine => Un Cos e | Tangent => Div (Un Sin e) (Un Cos e)
  | Arcsine => arcsine e | Arccosine => Sub (Half Pi) (arcsine e) | Arctangent => Un Atan e
  | Arccotangent => Sub (Bin Mul (Un Sign e) (Half Pi)) (Un Atan e)
  | Sinh => Half (Sub (Un Exp e) (Un Exp (Un Neg e)))
  | Cosh => Half (Bin Add (Un Exp e) (Un Exp (Un Neg e)))
  | Tanh => Sub (Int 1) (Div (Int 2) (Bin Add (Un Exp (Bin Mul (Int 2) e)) (Int 1)))
  | Arcsinh => Un Ln (Bin Add e (Un Sqrt (Bin Add (Un (Pow 2) e) (Int 1))))
  | SelfPower => Un Exp (Un XLnX e)
  end.

Definition function_conditions (f : function) (e : expr) : list condition :=
  match f with
  | Reciprocal => [Nonzero e]
  | Root | SelfPower => [Nonnegative e]
  | Logarithm => [Positive e]
  | Tangent => [Nonzero (Un Cos e)]
  | Arcsine | Arccosine => [Nonnegative (Bin Add (Int 1) e); Nonnegative (Sub (Int 1) e)]
  | _ => []
  end.

Definition operator_expr (op : operator) (u v : expr) : expr :=
  match op with
  | Sum => Bin Add u v | Difference => Sub u v | Product => Bin Mul u v | Quotient => Div u v
  | Maximum => Bin Max u v | Minimum => Un Neg (Bin Max (Un Neg u) (Un Neg v))
  | RealPower => Bin Power u v
  | OddRoot => Sub (Bin Power v (Un Inv u)) (Bin Power (Un Neg v) (Un Inv u))
  end.

Definition operator_conditions (op : operator) (u v : expr) : list condition :=
  match op with
  | Quotient => [Nonzero v]
  | RealPower => [Nonnegative u; Either (Positive v) (Positive u)]
  | OddRoot => [Positive u]
  | _ => []
  end.

Fixpoint expr_of (p : formula) : expr :=
  match p with
  | Argument => Var | Integer n => Int n | HalfTurn => Pi
  | Call f a => function_expr f (expr_of a)
  | Join op a b => operator_expr op (expr_of a) (expr_of b)
  end.

Fixpoint conditions (p : formula) : list condition :=
  match p with
  | Call f a => conditions a ++ function_conditions f (expr_of a)
  | Join op a b => conditions a ++ conditions b ++ operator_conditions op (expr_of a) (expr_of b)
  | _ => []
  end.

Lemma asin_by_halves x : -1 <= x <= 1 -> asin x = 2 * atan (x / (1 + sqrt (1 - x ^ 2))).
Proof.
  intros H. pose proof (asin_bound x). pose proof PI_RGT_0. set (h := asin x / 2).
  assert (double : asin x = 2 * h) by (unfold h; field).
  assert (0 < cos h) by (apply cos_gt_0; lra).
  replace (x / _) with (tan h); [rewrite atan_tan; lra|].
  rewrite <- Rsqr_pow2, <- cos_asin by easy. rewrite <- (sin_asin x H) at 1.
  rewrite double, sin_2a, cos_2a_cos. unfold tan. field. nra.
Qed.

Lemma tanh_by_exp x : tanh x = 1 - 2 / (exp (2 * x) + 1).
Proof.
  unfold tanh, sinh, cosh. replace (2 * x) with (x + x) by ring. rewrite exp_plus, exp_Ropp.
  pose proof (exp_pos x). field. repeat split; nra.
Qed.

Lemma softplus_by_sign x : Rmax x 0 + ln (1 + exp (- Rabs x)) = ln (1 + exp x).
Proof.
  destruct (Rle_dec x 0); [rewrite Rmax_right, Rabs_left1, Ropp_involutive by easy; ring|].
  rewrite Rmax_left, Rabs_right, exp_Ropp by lra. pose proof (exp_pos x) as H.
  pose proof (Rinv_0_lt_compat _ H). rewrite <- (ln_exp x) at 1. rewrite <- ln_mult by lra.
  f_equal. field. lra.
Qed.

Lemma eval_logarithm e t : eval (logarithm e) t = ln (eval e t).
Proof.
  unfold logarithm. destruct (softplus_argument e) as [u|] eqn:E; [|reflexivity].
  evaluate. rewrite softplus_by_sign. f_equal.
  assert (inner : forall a, exponent_in a = Some u -> eval a t = exp (eval u t))
    by (intros [| | |[] v|]; try discriminate; now intros [= ->]).
  destruct e as [| | | |[] a b]; try discriminate. cbn [softplus_argument] in E. evaluate.
  destruct (is_number_spec 1 a t) as [->|]; [|destruct (is_number_spec 1 b t) as [->|]; [|easy]];
    rewrite (inner _ E), val_1; ring.
Qed.

Ltac read_conditions H :=
  rewrite ?Forall_cons_iff in H; revert H; cbn [holds Nonzero all_hold]; unfold arcsine, Half;
  evaluate; intros H.

Lemma function_sound f e t : Forall (fun k => holds k t) (function_conditions f e) ->
  all_hold (function_needs f (eval e t)) /\
  eval (function_expr f e) t = function_value f (eval e t).
Proof.
  intros H. destruct f; cbn [function_conditions function_needs function_expr function_value] in *;
    read_conditions H; set (x := eval e t) in *; (split; [try exact I; lra | try reflexivity]).
  - apply eval_logarithm.
  - symmetry. apply asin_by_halves. lra.
  - rewrite acos_asin, asin_by_halves by lra. reflexivity.
  - unfold acot. destruct Rlt_dec; lra.
  - now rewrite tanh_by_exp.
  - destruct H as [[H | <-] _]; [now rewrite power_positive|].
    rewrite Rmult_0_l, exp_0. unfold power. destruct Rlt_dec; [|destruct Req_EM_T]; lra.
Qed.

Lemma operator_sound op u v t : Forall (fun k => holds k t) (operator_conditions op u v) ->
  all_hold (operator_needs op (eval u t) (eval v t)) /\
  eval (operator_expr op u v) t = operator_value op (eval u t) (eval v t).
Proof.
  intros H. destruct op; cbn [operator_conditions operator_needs operator_expr operator_value] in *;
    read_conditions H; (split; [try exact I; lra | try reflexivity]).
  - unfold Rmax, Rmin. repeat destruct Rle_dec; lra.
  - destruct H as [H%Rinv_0_lt_compat _]. unfold odd_root.
    destruct Rlt_dec; [rewrite (power_vanishes (eval v t)) | rewrite (power_vanishes (- _))]; lra.
Qed.

Theorem formula_sound p t : Forall (fun k => holds k t) (conditions p) ->
  all_hold (needs p t) /\ eval (expr_of p) t = value p t.
Proof.
  induction p as [| | |f a IH|op a IHa b IHb]; cbn [conditions needs expr_of value];
    rewrite ?Forall_app, ?all_hold_app; try (split; [exact I | now evaluate]).
  - intros [[? <-]%IH ?%function_sound]. tauto.
  - intros ([? <-]%IHa & [? <-]%IHb & ?%operator_sound). tauto.
Qed.
