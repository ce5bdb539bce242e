(** Enclosures of an expression, by the Interval library. No other file names that library.

    The functions here take the expression first and return a function on intervals, so that its
    constants are converted once for all the intervals that it is asked about. *)

From Coq Require Import Reals ZArith Lia Lra.
From Interval Require Import Xreal Interval.Interval Float_full.
From Interval Require Import Specific_ops Specific_bigint Primitive_ops.
From PCNN.certificate Require Import Functions Rationals Expressions.
Open Scope R_scope.

(** All that the search needs of an arithmetic on intervals. *)
Record arithmetic := {
  interval : Type;
  around : span -> interval;
  enclose : expr -> interval -> interval;
  (* From f on a cell, f at m, f' on the cell, the cell and m, a better enclosure of the first. *)
  centred : interval -> interval -> interval -> interval -> interval -> interval;
  shifted : bigQ -> interval -> interval;
  negated : interval -> interval;
  is_nonnegative : interval -> bool;
  is_positive : interval -> bool
}.

Record sound (A : arithmetic) (has : interval A -> R -> Prop) : Prop := {
  around_sound : forall s t, inside s t -> has (around A s) t;
  enclose_sound : forall e T t, has T t -> has (enclose A e T) (eval e t);
  centred_sound : forall F V D T M v d t m, has F (v + d * (t - m)) ->
    has V v -> has D d -> has T t -> has M m -> has (centred A F V D T M) (v + d * (t - m));
  shifted_sound : forall q X x, has X x -> has (shifted A q X) (val q + x);
  negated_sound : forall X x, has X x -> has (negated A X) (- x);
  is_nonnegative_sound : forall X x, is_nonnegative A X = true -> has X x -> 0 <= x;
  is_positive_sound : forall X x, is_positive A X = true -> has X x -> 0 < x
}.

Lemma x_ln_x_bounds x : -2 * sqrt x <= x * ln x <= x ^ 2.
Proof.
  destruct (Rlt_le_dec 0 x) as [H | H]; [|rewrite ln_vanishes, sqrt_neg_0 by easy; nra].
  assert (below : forall y, 0 < y -> ln y <= y).
  { intros y Hy. pose proof (exp_ineq1_le (ln y)) as E. rewrite exp_ln in E; lra. }
  split; [|specialize (below x H); nra].
  pose proof (sqrt_lt_R0 x H) as root. rewrite <- (sqrt_sqrt x) at 2 3 by lra.
  specialize (below _ (Rinv_0_lt_compat _ root)). rewrite ln_Rinv in below by easy.
  rewrite ln_mult by easy. pose proof (Rinv_r (sqrt x) ltac:(lra)).
  assert (-1 <= sqrt x * ln (sqrt x)) by nra. nra.
Qed.

Lemma power_bounds x u y : x <= u -> 0 < u -> 0 < y -> 0 <= power x y <= exp (y * ln u).
Proof.
  intros. destruct (Rlt_le_dec 0 x).
  - rewrite power_positive by easy. split; [apply Rlt_le, exp_pos | apply Rle_Rpower_l; lra].
  - rewrite power_vanishes by lra. split; [lra | apply Rlt_le, exp_pos].
Qed.

Module Arithmetic (I : IntervalOps).
Section Precision.
Variables (p : I.precision) (bits : bigZ).

Definition has (X : I.type) (x : R) : Prop := contains (I.convert X) (Xreal x).

Definition nonnegative X := match I.sign_large X with Xeq | Xgt => true | _ => false end.
Definition positive X := match I.sign_strict X with Xgt => true | _ => false end.

Lemma nonnegative_spec X x : has X x -> BoolSpec (0 <= x) True (nonnegative X).
Proof.
  intros H. unfold nonnegative. pose proof (I.sign_large_correct X) as S.
  destruct I.sign_large; constructor; try easy; [injection (S _ H); lra | apply (S _ H)].
Qed.

Lemma positive_spec X x : has X x -> BoolSpec (0 < x) True (positive X).
Proof.
  intros H. unfold positive. pose proof (I.sign_strict_correct X) as S.
  destruct I.sign_strict; constructor; try easy. apply (S _ H).
Qed.

(** Outside a function's domain the library answers with an interval that holds everything. *)
Lemma has_unless X (undefined : bool) x :
  contains (I.convert X) (if undefined then Xnan else Xreal x) -> has X x.
Proof. unfold has. destruct undefined; [now destruct I.convert | easy]. Qed.

Lemma has_neg X x : has X x -> has (I.neg X) (- x).
Proof. apply (I.neg_correct X (Xreal x)). Qed.

Lemma has_add X Y x y : has X x -> has Y y -> has (I.add p X Y) (x + y).
Proof. apply (I.add_correct p X Y (Xreal x) (Xreal y)). Qed.

Lemma has_sub X Y x y : has X x -> has Y y -> has (I.sub p X Y) (x - y).
Proof. apply (I.sub_correct p X Y (Xreal x) (Xreal y)). Qed.

Lemma has_mul X Y x y : has X x -> has Y y -> has (I.mul p X Y) (x * y).
Proof. apply (I.mul_correct p X Y (Xreal x) (Xreal y)). Qed.

Lemma has_div X Y x y : has X x -> has Y y -> has (I.div p X Y) (x / y).
Proof. intros Hx Hy. exact (has_unless _ _ _ (I.div_correct p _ _ _ _ Hx Hy)). Qed.

Lemma has_exp X x : has X x -> has (I.exp p X) (exp x).
Proof. apply (I.exp_correct p X (Xreal x)). Qed.

Lemma has_sqrt X x : has X x -> has (I.sqrt p X) (sqrt x).
Proof. apply (I.sqrt_correct p X (Xreal x)). Qed.

Lemma has_ln X x : has X x -> has (I.ln p X) (ln x).
Proof.
  intros H%(I.ln_correct p). apply (has_unless _ (negb (Xreal.is_positive x))).
  cbn in H. unfold Xln' in H. now destruct Xreal.is_positive.
Qed.

Lemma has_pow X x n : has X x -> has (I.power_int p X (Z.of_nat n)) (x ^ n).
Proof.
  intros H%(I.power_int_correct p (Z.of_nat n)). destruct n; [exact H|].
  cbn in H. now rewrite SuccNat2Pos.id_succ in H.
Qed.

Lemma has_integer n : has (I.fromZ p n) (IZR n).
Proof. apply I.fromZ_correct. Qed.

Lemma has_between X Y x y z : has X x -> has Y y -> x <= z <= y -> has (I.join X Y) z.
Proof. intros Hx Hy. apply contains_connected; apply I.join_correct; auto. Qed.

Hint Resolve has_neg has_add has_sub has_mul has_div has_exp has_sqrt has_ln has_pow has_integer
  : has.

(** * Rationals

    The library takes integers bit by bit, so a long fraction is first cut to its leading bits. *)

Definition leading (scale n : bigZ) : I.type :=
  let k := BigZ.to_Z (n / scale) in I.join (I.fromZ p k) (I.fromZ p (k + 1)).

Definition of_rational (q : bigQ) : I.type :=
  match q with
  | BigQ.Qz n => I.fromZ p (BigZ.to_Z n)
  | BigQ.Qq n d =>
      let extra := (BigZ.min (BigZ.log2 (BigZ.abs n)) (BigZ.log2 (BigZ.Pos d)) - bits)%bigZ in
      let scale := BigZ.shiftl 1 extra in
      if BigZ.ltb 1 scale then I.div p (leading scale n) (leading scale (BigZ.Pos d))
      else if BigZ.eqb n 0 then I.fromZ p 0
      else I.div p (I.fromZ p (BigZ.to_Z n)) (I.fromZ p (BigN.to_Z d))
  end.

Lemma has_leading scale n : (0 < BigZ.to_Z scale)%Z ->
  has (leading scale n) (IZR (BigZ.to_Z n) / IZR (BigZ.to_Z scale)).
Proof.
  intros H. eapply has_between; try apply has_integer.
  rewrite plus_IZR, BigZ.spec_div. now apply floor_bounds.
Qed.

Lemma has_rational q : has (of_rational q) (val q).
Proof.
  destruct q as [n | n d]; cbn [of_rational]; [rewrite val_integer; apply has_integer|].
  rewrite val_fraction, BigZ.spec_ltb, BigZ.spec_eqb. set (scale := BigZ.shiftl _ _).
  change (BigZ.to_Z 1) with 1%Z. change (BigZ.to_Z 0) with 0%Z.
  destruct (Z.ltb_spec 1 (BigZ.to_Z scale)) as [H|].
  - replace (_ / _) with (IZR (BigZ.to_Z n) / IZR (BigZ.to_Z scale)
                          / (IZR (BigZ.to_Z (BigZ.Pos d)) / IZR (BigZ.to_Z scale))).
    + apply has_div; apply has_leading; lia.
    + apply IZR_lt in H. unfold Rdiv. rewrite Rinv_mult, Rinv_inv. cbn [BigZ.to_Z].
      generalize (/ IZR (BigN.to_Z d)). intros. field. lra.
  - destruct (Z.eqb_spec (BigZ.to_Z n) 0) as [->|]; [unfold Rdiv; rewrite Rmult_0_l|];
    auto with has.
Qed.

(** * Operations *)

Definition of_unary (op : unary) (X : I.type) : I.type :=
  match op with
  | Neg => I.neg X | Inv => I.inv p X | Pow n => I.power_int p X (Z.of_nat n)
  | Sqrt => I.sqrt p X | Exp => I.exp p X | Ln => I.ln p X
  | Sin => I.sin p X | Cos => I.cos p X | Atan => I.atan p X | Abs => I.abs X
  | Sign => if nonnegative X then I.fromZ p 1 else if positive (I.neg X) then I.fromZ p (-1)
            else I.join (I.fromZ p (-1)) (I.fromZ p 1)
  | XLnX => if positive X then I.mul p X (I.ln p X)
            else I.join (I.mul p (I.fromZ p (-2)) (I.sqrt p X)) (I.power_int p X (Z.of_nat 2))
  end.

Lemma has_unary op X x : has X x -> has (of_unary op X) (eval_unary op x).
Proof.
  intros H. destruct op; cbn [of_unary eval_unary]; auto with has.
  - exact (has_unless _ _ _ (I.inv_correct p _ _ H)).
  - apply (I.sin_correct p _ _ H).
  - apply (I.cos_correct p _ _ H).
  - apply (I.atan_correct p _ _ H).
  - apply (I.abs_correct _ _ H).
  - destruct (nonnegative_spec _ _ H), (positive_spec _ _ (has_neg _ _ H)), Rlt_dec;
      try lra; try apply has_integer; apply I.join_correct; [left | right]; apply has_integer.
  - destruct (positive X); [auto with has|].
    eapply has_between; [| |apply x_ln_x_bounds]; auto with has.
Qed.

Definition of_power (X Y : I.type) : I.type :=
  let raised U := I.exp p (I.mul p Y (I.ln p U)) in
  let top := I.singleton (I.upper X) in
  if positive X then raised X else
  if negb (positive Y) then I.whole else
  if nonnegative (I.neg X) then I.fromZ p 0 else
  if (positive top && nonnegative (I.sub p top X))%bool then I.join (I.fromZ p 0) (raised top)
  else I.upper_extent (I.fromZ p 0).

Lemma has_power X Y x y : has X x -> has Y y -> has (of_power X Y) (power x y).
Proof.
  intros Hx Hy. unfold of_power.
  destruct (positive_spec _ _ Hx); [rewrite power_positive; auto with has|].
  destruct (positive_spec _ _ Hy); [|apply I.whole_correct]. cbn [negb].
  destruct (nonnegative_spec _ _ (has_neg _ _ Hx)); [rewrite power_vanishes by lra; auto with has|].
  assert (top : has (I.singleton (I.upper X)) _) by apply I.singleton_correct.
  assert (has (I.upper_extent (I.fromZ p 0)) (power x y)).
  { apply (I.upper_extent_correct _ _ _ (has_integer 0)), (power_bounds x (Rabs x + 1)); try easy;
      unfold Rabs; destruct Rcase_abs; lra. }
  destruct (positive_spec _ _ top), (nonnegative_spec _ _ (has_sub _ _ _ _ top Hx)); try easy.
  eapply has_between; [apply has_integer | apply has_exp, has_mul, has_ln; eassumption|].
  apply power_bounds; lra.
Qed.

Definition of_binary (op : binary) (X Y : I.type) : I.type :=
  match op with
  | Add => I.add p X Y | Mul => I.mul p X Y | Power => of_power X Y
  | Max => I.meet (I.join X Y) (I.meet (I.upper_extent X) (I.upper_extent Y))
  end.

Lemma has_binary op X Y x y : has X x -> has Y y -> has (of_binary op X Y) (eval_binary op x y).
Proof.
  intros Hx Hy. destruct op; cbn [of_binary eval_binary]; auto using has_power with has.
  repeat apply I.meet_correct; eauto using I.upper_extent_correct, Rmax_l, Rmax_r.
  apply I.join_correct. unfold Rmax. destruct Rle_dec; auto.
Qed.

Fixpoint of_expr (e : expr) : I.type -> I.type :=
  match e with
  | Var => fun T => T
  | Num q => let X := of_rational q in fun _ => X
  | Pi => let X := I.pi p in fun _ => X
  | Un op u => let f := of_expr u in fun T => of_unary op (f T)
  | Bin op u v => let f := of_expr u in let g := of_expr v in fun T => of_binary op (f T) (g T)
  end.

Definition operations : arithmetic := {|
  interval := I.type;
  around s := I.join (of_rational (fst s)) (of_rational (snd s));
  enclose := of_expr;
  centred F V D T M := I.meet F (I.add p V (I.mul p D (I.sub p T M)));
  shifted q := let X := of_rational q in I.add p X;
  negated := I.neg;
  is_nonnegative := nonnegative;
  is_positive := positive
|}.

Theorem operations_sound : sound operations has.
Proof.
  split; cbn [operations around enclose centred shifted negated is_nonnegative is_positive].
  - intros s t. apply has_between; apply has_rational.
  - intros e T t H. induction e; cbn [of_expr eval]; auto using has_rational, has_unary, has_binary.
    apply I.pi_correct.
  - intros. apply I.meet_correct; [easy|]. apply has_add; auto with has.
  - auto using has_rational with has.
  - apply has_neg.
  - intros X x E H. now destruct (nonnegative_spec X x H).
  - intros X x E H. now destruct (positive_spec X x H).
Qed.

End Precision.
End Arithmetic.

Module BigFloat := SpecificFloat BigIntRadix2.
Module BigInterval := FloatIntervalFull BigFloat.
Module MachineInterval := FloatIntervalFull PrimitiveFloat.
Module Big := Arithmetic BigInterval.
Module Machine := Arithmetic MachineInterval.

(** The processor's floats are ten times faster than any others. *)
Definition with_bits (n : BinNums.positive) : arithmetic :=
  if (n <=? 53)%positive then Machine.operations (PrimitiveFloat.PtoP n) 58
  else Big.operations (BigFloat.PtoP n) (BigZ.of_Z (Zpos n)).

Theorem with_bits_sound n : exists has, sound (with_bits n) has.
Proof.
  unfold with_bits.
  destruct Pos.leb; eexists; [apply Machine.operations_sound | apply Big.operations_sound].
Qed.
