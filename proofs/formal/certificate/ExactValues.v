(** Values of an expression that are known exactly, as p + q PI with rational p and q.

    Intervals cannot show that a bound is attained, or that a root's argument is 0 at an end. *)

From Coq Require Import Reals ZArith List Lia Lra.
From PCNN.certificate Require Import Functions Rationals Expressions.
Import ListNotations.
Open Scope R_scope.

Definition exact := (bigQ * bigQ)%type.

Definition is_value (v : option exact) (x : R) : Prop :=
  match v with Some (p, q) => x = val p + val q * PI | None => True end.

Definition rational (p : bigQ) : option exact := Some (p, 0%bigQ).

Definition provided (test : bool) (p : bigQ) : option exact := if test then rational p else None.

Definition parts (p : bigQ) : bigZ * bigZ :=
  match p with BigQ.Qz n => (n, 1%bigZ) | BigQ.Qq n d => (n, BigZ.Pos d) end.

Definition is_integer (p : bigQ) : bool := let (n, d) := parts p in qeq p (BigQ.Qz (n / d)).

(** A power past this many bits is not worth its time. *)
Definition affordable (p : bigQ) (k : nat) : bool :=
  let (n, d) := parts p in
  BigZ.leb ((BigZ.log2 (BigZ.abs n) + BigZ.log2 d) * BigZ.of_Z (Z.of_nat k)) 20000.

Definition rough_root (p : bigQ) : bigQ :=
  let (n, d) := parts p in qabs (BigQ.Qz (BigZ.sqrt (n * d)) / BigQ.Qz d).

Definition at_rational (op : unary) (p : bigQ) : option exact :=
  match op with
  | Inv => rational (BigQ.inv p)
  | Pow n => let p := BigQ.red p in
             if affordable p n then rational (Nat.iter n (BigQ.mul p) 1%bigQ) else None
  | Sqrt => let r := qabs (rough_root p) in provided (qeq p (r * r)) r
  | Exp | Cos => provided (qeq p 0) 1
  | Ln => provided (qeq p 1) 0
  | Sin | Atan => provided (qeq p 0) 0
  | _ => None
  end.

Definition ratio (a b : Z) : bigQ := (whole a / whole b)%bigQ.

(** The rational sines in one turn: (k, n) says that sin (k PI / 6) = n / 2. *)
Definition sines : list (Z * Z) :=
  [(0, 0); (1, 1); (3, 2); (5, 1); (6, 0); (-1, -1); (-3, -2); (-5, -1)]%Z.

Definition sine_of_half_turns (q : bigQ) : option exact :=
  match find (fun '(k, _) => is_integer (qsub q (ratio k 6) * ratio 1 2)) sines with
  | Some (_, n) => rational (ratio n 2)
  | None => None
  end.

Definition exact_unary (op : unary) (v : exact) : option exact :=
  let (p, q) := v in
  match op with
  | Neg => Some (- p, - q)%bigQ
  | _ => if qeq q 0 then at_rational op p else
         match op with
         | Sin => if qeq p 0 then sine_of_half_turns q else None
         | Cos => if qeq p 0 then sine_of_half_turns (qadd (ratio 1 2) q) else None
         | _ => None
         end
  end.

Definition exact_binary (op : binary) (v w : exact) : option exact :=
  let (p, q) := v in let (r, s) := w in
  match op with
  | Add => Some (qadd p r, qadd q s)
  | Mul => if qeq (q * s) 0 then Some ((p * r)%bigQ, qadd (p * s) (q * r)) else None
  | _ => None
  end.

Fixpoint exact_value (e : expr) (t : bigQ) : option exact :=
  match e with
  | Var => rational t
  | Num p => rational p
  | Pi => Some (0, 1)%bigQ
  | Un op u => match exact_value u t with Some v => exact_unary op v | None => None end
  | Bin op u v =>
      match exact_value u t with
      | Some x => match exact_value v t with Some y => exact_binary op x y | None => None end
      | None => None
      end
  end.

Definition vanishes (e : expr) (t : bigQ) : bool :=
  match exact_value e t with Some (p, q) => qeq p 0 && qeq q 0 | None => false end.

Lemma is_rational p x : x = val p -> is_value (rational p) x.
Proof. intros ->. cbn -[val]. rewrite val_0. ring. Qed.

Lemma is_provided test p x : (test = true -> x = val p) -> is_value (provided test p) x.
Proof. destruct test; [|easy]. auto using is_rational. Qed.

Lemma is_integer_sound p : is_integer p = true -> exists k, val p = IZR k.
Proof. unfold is_integer. destruct parts. intros ->%qeq_true. rewrite val_integer. eauto. Qed.

Lemma at_rational_sound op p : is_value (at_rational op p) (eval_unary op (val p)).
Proof.
  destruct op; cbn [at_rational eval_unary]; try exact I;
    try (apply is_provided; intros ->%qeq_true; autorewrite with val);
    auto using exp_0, ln_1, sin_0, cos_0, atan_0.
  - apply is_rational. now rewrite val_inv.
  - destruct affordable; [|easy]. apply is_rational.
    induction n as [|n IH]; [symmetry; apply val_1|].
    unfold Nat.iter in *. cbn [nat_rect pow]. now rewrite val_mul, val_red, IH.
  - apply sqrt_square, Rabs_pos.
Qed.

Lemma sines_sound k n : In (k, n) sines -> sin (IZR k / 6 * PI) = IZR n / 2.
Proof.
  assert (table : forall x y v, sin y = v -> x = y \/ x = PI - y -> sin x = v)
    by (intros x y v H [-> | ->]; now rewrite ?sin_PI_x).
  assert (odd : forall x v, sin (- x) = - v -> sin x = v) by (intros x v; rewrite sin_neg; lra).
  intros H. repeat destruct H as [[= <- <-] | H]; [..|destruct H]. 6-8: apply odd.
  1, 5: apply (table _ 0); [rewrite sin_0|]; lra.
  2, 5: apply (table _ (PI / 2)); [rewrite sin_PI2|]; lra.
  all: apply (table _ (PI / 6)); [rewrite sin_PI6|]; lra.
Qed.

Lemma sine_of_half_turns_sound q : is_value (sine_of_half_turns q) (sin (val q * PI)).
Proof.
  unfold sine_of_half_turns. destruct find as [[k n]|] eqn:E; [|exact I].
  apply find_some in E as [known%sines_sound [turns H]%is_integer_sound]. apply is_rational.
  unfold ratio in *. autorewrite with val in *.
  replace (val q * PI) with (IZR k / 6 * PI + 2 * (IZR turns * PI)) by (rewrite <- H; field).
  rewrite sin_plus, sin_2a, cos_2a_sin, (sin_eq_0_1 (IZR turns * PI)), known by eauto. ring.
Qed.

Lemma exact_unary_sound op v x :
  is_value (Some v) x -> is_value (exact_unary op v) (eval_unary op x).
Proof.
  destruct v as [p q]. intros ->. unfold exact_unary. destruct (qeq_spec q 0) as [zero | _].
  - destruct op; [cbn [is_value eval_unary]; rewrite !val_opp; ring | ..];
      rewrite zero, val_0, Rmult_0_l, Rplus_0_r; apply at_rational_sound.
  - destruct op; try exact I; [cbn [is_value eval_unary]; rewrite !val_opp; ring | ..];
      (destruct (qeq_spec p 0) as [->|]; [|exact I]); rewrite val_0, Rplus_0_l; cbn [eval_unary].
    + apply sine_of_half_turns_sound.
    + rewrite cos_sin. replace (PI / 2 + _) with (val (qadd (ratio 1 2) q) * PI).
      * apply sine_of_half_turns_sound.
      * unfold ratio. autorewrite with val. field.
Qed.

Lemma exact_value_sound e t : is_value (exact_value e t) (eval e (val t)).
Proof.
  induction e as [| | |op u IH|op u IHu v IHv]; cbn [exact_value eval]; try now apply is_rational.
  - cbn [is_value]. rewrite val_0, val_1. ring.
  - destruct exact_value; [now apply exact_unary_sound | easy].
  - destruct (exact_value u t) as [[p q]|], (exact_value v t) as [[r s]|]; try easy.
    rewrite IHu, IHv. destruct op; cbn [exact_binary eval_binary]; try easy.
    + cbn [is_value]. rewrite !val_qadd. ring.
    + destruct (qeq_spec (q * s) 0) as [H|]; [|easy]. cbn [is_value]. autorewrite with val in *.
      destruct (Rmult_integral _ _ H) as [-> | ->]; ring.
Qed.

Theorem vanishes_sound e t : vanishes e t = true -> eval e (val t) = 0.
Proof.
  unfold vanishes. pose proof (exact_value_sound e t) as H.
  destruct exact_value as [[p q]|]; [|easy].
  intros [Hp%qeq_true Hq%qeq_true]%andb_prop. rewrite H, Hp, Hq, val_0. ring.
Qed.
