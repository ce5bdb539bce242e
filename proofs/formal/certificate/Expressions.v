(** Functions of one number t, made of a few operations: their values and their derivatives.

    Every expression has a value at every t, as Coq's functions do. Domains are Formulas.v's job. *)

From Coq Require Import Reals ZArith Lia Lra.
From Coquelicot Require Import Coquelicot.
From PCNN.certificate Require Import Functions Rationals.
Open Scope R_scope.

Inductive unary :=
  Neg | Inv | Pow (n : nat) | Sqrt | Exp | Ln | Sin | Cos | Atan | Abs | Sign | XLnX.
Inductive binary := Add | Mul | Max | Power.

Inductive expr :=
  Var | Num (q : bigQ) | Pi | Un (op : unary) (u : expr) | Bin (op : binary) (u v : expr).

Definition eval_unary (op : unary) (x : R) : R :=
  match op with
  | Neg => - x | Inv => / x | Pow n => x ^ n | Sqrt => sqrt x | Exp => exp x | Ln => ln x
  | Sin => sin x | Cos => cos x | Atan => atan x | Abs => Rabs x
  | Sign => if Rlt_dec x 0 then -1 else 1
  | XLnX => x * ln x
  end.

Definition eval_binary (op : binary) (x y : R) : R :=
  match op with Add => x + y | Mul => x * y | Max => Rmax x y | Power => power x y end.

Fixpoint eval (e : expr) (t : R) : R :=
  match e with
  | Var => t | Num q => val q | Pi => PI
  | Un op u => eval_unary op (eval u t)
  | Bin op u v => eval_binary op (eval u t) (eval v t)
  end.

Definition Int (n : Z) : expr := Num (whole n).
Definition Sub (u v : expr) : expr := Bin Add u (Un Neg v).
Definition Div (u v : expr) : expr := Bin Mul u (Un Inv v).

Ltac evaluate := unfold Sub, Div, Int; cbn [eval eval_unary eval_binary]; autorewrite with val.

Lemma power_positive x y : 0 < x -> power x y = exp (y * ln x).
Proof. intros H. unfold power. now destruct Rlt_dec. Qed.

Lemma power_vanishes x y : x <= 0 -> y <> 0 -> power x y = 0.
Proof. intros. unfold power. destruct Rlt_dec; [lra | now destruct Req_EM_T]. Qed.

Lemma ln_vanishes x : x <= 0 -> ln x = 0.
Proof. intros H. unfold ln. destruct Rlt_dec; [exfalso; lra | easy]. Qed.

(** * Derivatives *)

Definition is_number (q : bigQ) (e : expr) : bool := match e with Num p => qeq p q | _ => false end.

Lemma is_number_spec q e t : BoolSpec (eval e t = val q) True (is_number q e).
Proof. destruct e as [|p| | |]; try now right. cbn. destruct (qeq_spec p q); now constructor. Qed.

Definition plus (u v : expr) : expr :=
  if is_number 0 u then v else if is_number 0 v then u else Bin Add u v.

Definition times (u v : expr) : expr :=
  if is_number 0 u then u else if is_number 0 v then v else
  if is_number 1 u then v else if is_number 1 v then u else Bin Mul u v.

Lemma eval_plus u v t : eval (plus u v) t = eval u t + eval v t.
Proof.
  unfold plus. destruct (is_number_spec 0 u t) as [->|];
    [|destruct (is_number_spec 0 v t) as [->|]];
    evaluate; ring.
Qed.

Lemma eval_times u v t : eval (times u v) t = eval u t * eval v t.
Proof.
  unfold times. repeat match goal with |- context [is_number ?q ?e] =>
    destruct (is_number_spec q e t) as [->|]; [evaluate; ring|] end. reflexivity.
Qed.

Definition outer_derivative (op : unary) (u : expr) : expr :=
  match op with
  | Neg => Int (-1)
  | Inv => Un Neg (Un (Pow 2) (Un Inv u))
  | Pow n => times (Int (Z.of_nat n)) (Un (Pow (pred n)) u)
  | Sqrt => Div (Num (BigQ.inv (whole 2))) (Un Sqrt u)
  | Exp => Un Exp u
  | Ln => Un Inv u
  | Sin => Un Cos u
  | Cos => Un Neg (Un Sin u)
  | Atan => Un Inv (Bin Add (Int 1) (Un (Pow 2) u))
  | Abs | Sign | XLnX => Int 0
  end.

Fixpoint derivative (e : expr) : expr :=
  match e with
  | Var => Int 1
  | Un op u => times (derivative u) (outer_derivative op u)
  | Bin Add u v => plus (derivative u) (derivative v)
  | Bin Mul u v => plus (times (derivative u) v) (times u (derivative v))
  | _ => Int 0
  end.

Definition regular (op : unary) (x : R) : Prop :=
  match op with Inv => x <> 0 | Sqrt | Ln => 0 < x | Abs | Sign | XLnX => False | _ => True end.

(** The expression has no switch, and no singularity at t. *)
Fixpoint smooth (e : expr) (t : R) : Prop :=
  match e with
  | Un op u => smooth u t /\ regular op (eval u t)
  | Bin (Add | Mul) u v => smooth u t /\ smooth v t
  | Bin _ _ _ => False
  | _ => True
  end.

Lemma smooth_plus u v t : smooth u t -> smooth v t -> smooth (plus u v) t.
Proof. unfold plus. now destruct (is_number 0 u), (is_number 0 v). Qed.

Lemma smooth_times u v t : smooth u t -> smooth v t -> smooth (times u v) t.
Proof.
  unfold times. now destruct (is_number 0 u), (is_number 0 v), (is_number 1 u), (is_number 1 v).
Qed.

Lemma smooth_derivative e t : smooth e t -> smooth (derivative e) t.
Proof.
  induction e as [| | |op u IH|[] u IHu v IHv]; cbn [smooth derivative]; try easy; intros [Hu H].
  - apply smooth_times; [auto|]. destruct op; cbn [outer_derivative regular] in *; try easy.
    + now apply smooth_times.
    + repeat split; try easy. now apply Rgt_not_eq, sqrt_lt_R0.
    + split; [easy|]. cbn [regular]. lra.
    + repeat split; try easy. cbn [regular]. evaluate. nra.
  - apply smooth_plus; auto.
  - apply smooth_plus; apply smooth_times; auto.
Qed.

Lemma outer_derivative_sound op u t : regular op (eval u t) ->
  is_derive (eval_unary op) (eval u t) (eval (outer_derivative op u) t).
Proof.
  destruct op; cbn [regular outer_derivative]; try easy; intros H; rewrite ?eval_times; evaluate;
    unfold eval_unary; auto_derive; try easy; rewrite <- ?INR_IZR_INZ; try (field; nra).
  field. now apply Rgt_not_eq, sqrt_lt_R0.
Qed.

Lemma derivative_sound e t : smooth e t -> is_derive (eval e) t (eval (derivative e) t).
Proof.
  induction e as [| | |op u IH|[] u IHu v IHv]; cbn [smooth derivative]; try easy;
    rewrite ?eval_plus, ?eval_times.
  1-3: intros _; evaluate; now auto_derive.
  all: intros [Hu H].
  - apply (is_derive_comp (eval_unary op) (eval u)); auto using outer_derivative_sound.
  - apply (is_derive_plus (eval u) (eval v)); auto.
  - apply (is_derive_mult (eval u) (eval v)); auto using Rmult_comm.
Qed.

Definition smooth_on (s : span) (e : expr) : Prop := forall t, inside s t -> smooth e t.

Lemma smooth_on_derivative s e : smooth_on s e -> smooth_on s (derivative e).
Proof. intros H t within. now apply smooth_derivative, H. Qed.

Theorem mean_value s e m t : smooth_on s e -> inside s m -> inside s t ->
  exists c, inside s c /\ eval e t = eval e m + eval (derivative e) c * (t - m).
Proof.
  intros H Hm Ht.
  assert (between : forall c, Rmin m t <= c <= Rmax m t -> inside s c).
  { unfold inside, Rmin, Rmax in *. intros c. destruct Rle_dec; lra. }
  destruct (MVT_gen (eval e) m t (eval (derivative e))) as (c & within & equation).
  - intros c Hc. apply derivative_sound, H, between. lra.
  - intros c Hc. apply continuity_pt_filterlim, (ex_derive_continuous (eval e)).
    eexists. now apply derivative_sound, H, between.
  - exists c. split; [auto | lra].
Qed.
