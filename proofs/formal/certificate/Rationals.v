(** Rationals on machine words, and the real numbers that they are.

    A gcd costs as much as a hundred products, so no operation here reduces its result. A caller
    that repeats itself keeps its numbers short with [tidy]. *)

From Coq Require Import Reals ZArith QArith Qreals Lia Lra.
From Bignums Require Export BigN BigZ BigQ.
Open Scope R_scope.

Definition val (q : bigQ) : R := Q2R (BigQ.to_Q q).

Lemma val_integer n : val (BigQ.Qz n) = IZR (BigZ.to_Z n).
Proof. unfold val, Q2R; simpl. field. Qed.

Lemma val_fraction n d : val (BigQ.Qq n d) = IZR (BigZ.to_Z n) / IZR (BigN.to_Z d).
Proof.
  unfold val, BigQ.to_Q. rewrite BigN.spec_eqb, BigN.spec_0.
  destruct (Z.eqb_spec (BigN.to_Z d) 0) as [-> | H]; unfold Q2R, Rdiv; simpl.
  - rewrite Rinv_0. ring.
  - pose proof (BigN.spec_pos d). rewrite Z2Pos.id by lia. reflexivity.
Qed.

Lemma val_of_Q q : val (BigQ.of_Q q) = Q2R q.
Proof. apply Qeq_eqR, BigQ.spec_of_Q. Qed.

Definition whole (n : Z) : bigQ := BigQ.Qz (BigZ.of_Z n).

Lemma val_whole n : val (whole n) = IZR n.
Proof. unfold whole. now rewrite val_integer, BigZ.spec_of_Z. Qed.

Lemma val_0 : val 0%bigQ = 0.
Proof. apply (val_whole 0). Qed.

Lemma val_1 : val 1%bigQ = 1.
Proof. apply (val_whole 1). Qed.

Lemma val_red x : val (BigQ.red x) = val x.
Proof. apply Qeq_eqR, BigQ.spec_red. Qed.

Lemma val_opp x : val (- x)%bigQ = - val x.
Proof. unfold val. rewrite <- Q2R_opp. apply Qeq_eqR, BigQ.spec_opp. Qed.

Lemma val_add x y : val (x + y)%bigQ = val x + val y.
Proof. unfold val. rewrite <- Q2R_plus. apply Qeq_eqR, BigQ.spec_add. Qed.

Lemma val_mul x y : val (x * y)%bigQ = val x * val y.
Proof. unfold val. rewrite <- Q2R_mult. apply Qeq_eqR, BigQ.spec_mul. Qed.

Lemma val_inv x : val (BigQ.inv x) = / val x.
Proof.
  unfold val. rewrite (Qeq_eqR _ _ (BigQ.spec_inv x)).
  destruct (Qeq_dec (BigQ.to_Q x) 0) as [H | H]; [|now apply Q2R_inv].
  rewrite H. change (Q2R 0 = / Q2R 0). now rewrite RMicromega.Q2R_0, Rinv_0.
Qed.

Lemma val_div x y : val (x / y)%bigQ = val x / val y.
Proof. unfold BigQ.div. now rewrite val_mul, val_inv. Qed.

(** * Sums

    Where one denominator divides the other, as powers of two do, a sum keeps the larger. *)

Definition on_denominator (a : bigZ) (b : bigN) (c : bigZ) (d : bigN) : bigQ :=
  let (k, rest) := BigN.div_eucl d b in
  if (BigN.eqb rest 0 && negb (BigN.eqb d 0))%bool then BigQ.Qq (a * BigZ.Pos k + c) d
  else BigQ.add (BigQ.Qq a b) (BigQ.Qq c d).

Definition qadd (x y : bigQ) : bigQ :=
  match x, y with
  | BigQ.Qq a b, BigQ.Qq c d =>
      if BigN.leb b d then on_denominator a b c d else on_denominator c d a b
  | _, _ => BigQ.add x y
  end.

Definition qsub (x y : bigQ) : bigQ := qadd x (- y)%bigQ.

Lemma val_on_denominator a b c d :
  val (on_denominator a b c d) = val (BigQ.Qq a b) + val (BigQ.Qq c d).
Proof.
  unfold on_denominator. pose proof (BigN.spec_div_eucl d b) as division.
  destruct (BigN.div_eucl d b) as [k rest]. rewrite !BigN.spec_eqb. change (BigN.to_Z 0) with 0%Z.
  destruct (Z.eqb_spec (BigN.to_Z rest) 0) as [divides|]; [|apply val_add].
  destruct (Z.eqb_spec (BigN.to_Z d) 0) as [|nonzero]; [apply val_add|].
  assert (product : BigN.to_Z d = (BigN.to_Z b * BigN.to_Z k)%Z).
  { pose proof (Z_div_mod_eq_full (BigN.to_Z d) (BigN.to_Z b)) as H.
    unfold Z.div, Z.modulo in H. rewrite <- division in H. lia. }
  cbn [andb negb]. rewrite !val_fraction, BigZ.spec_add, BigZ.spec_mul, product.
  change (BigZ.to_Z (BigZ.Pos k)) with (BigN.to_Z k).
  rewrite plus_IZR, !mult_IZR. field. split; apply not_0_IZR; lia.
Qed.

Lemma val_qadd x y : val (qadd x y) = val x + val y.
Proof.
  destruct x as [|a b], y as [|c d]; try apply val_add.
  unfold qadd. destruct (BigN.leb b d); rewrite val_on_denominator; ring.
Qed.

Lemma val_qsub x y : val (qsub x y) = val x - val y.
Proof. unfold qsub. now rewrite val_qadd, val_opp. Qed.

(** * Order *)

Definition qle (x y : bigQ) : bool := match BigQ.compare x y with Gt => false | _ => true end.
Definition qeq (x y : bigQ) : bool := match BigQ.compare x y with Eq => true | _ => false end.
Definition qmin (x y : bigQ) : bigQ := if qle x y then x else y.
Definition qmax (x y : bigQ) : bigQ := if qle x y then y else x.
Definition qabs (x : bigQ) : bigQ := if qle 0 x then x else (- x)%bigQ.

Lemma compare_vals x y : CompareSpec (val x = val y) (val x < val y) (val y < val x) (x ?= y)%bigQ.
Proof.
  rewrite BigQ.spec_compare. unfold val.
  destruct (Qcompare_spec (BigQ.to_Q x) (BigQ.to_Q y)); constructor; auto using Qeq_eqR, Qlt_Rlt.
Qed.

Lemma qle_spec x y : BoolSpec (val x <= val y) (val y < val x) (qle x y).
Proof. unfold qle. destruct (compare_vals x y); constructor; lra. Qed.

Lemma qeq_spec x y : BoolSpec (val x = val y) (val x <> val y) (qeq x y).
Proof. unfold qeq. destruct (compare_vals x y); constructor; lra. Qed.

Lemma qle_true x y : qle x y = true -> val x <= val y.
Proof. now destruct (qle_spec x y). Qed.

Lemma qeq_true x y : qeq x y = true -> val x = val y.
Proof. now destruct (qeq_spec x y). Qed.

Lemma val_qmin x y : val (qmin x y) = Rmin (val x) (val y).
Proof. unfold qmin, Rmin. destruct (qle_spec x y), Rle_dec; lra. Qed.

Lemma val_qmax x y : val (qmax x y) = Rmax (val x) (val y).
Proof. unfold qmax, Rmax. destruct (qle_spec x y), Rle_dec; lra. Qed.

Lemma val_qabs x : val (qabs x) = Rabs (val x).
Proof.
  unfold qabs, Rabs.
  destruct (qle_spec 0 x) as [H | H], Rcase_abs; rewrite ?val_opp; rewrite val_0 in H; lra.
Qed.

#[export] Hint Rewrite val_of_Q val_whole val_0 val_1 val_red val_opp val_mul val_inv val_div
  val_qadd val_qsub val_qmin val_qmax val_qabs : val.

(** * Ranges *)

Definition span := (bigQ * bigQ)%type.

Definition inside (s : span) (x : R) : Prop := val (fst s) <= x <= val (snd s).

Definition reach (s : span) : bigQ := qmax (qabs (fst s)) (qabs (snd s)).

Definition hull (s u : span) : span := (qmin (fst s) (fst u), qmax (snd s) (snd u)).

Definition widened (s : span) (r : bigQ) : span := (qsub (fst s) r, qadd (snd s) r).

Definition scaled (w : bigQ) (s : span) : span :=
  if qle 0 w then (w * fst s, w * snd s)%bigQ else (w * snd s, w * fst s)%bigQ.

Definition added (s u : span) : span := (qadd (fst s) (fst u), qadd (snd s) (snd u)).

Lemma Rabs_bounds x r : Rabs x <= r <-> - r <= x <= r.
Proof. unfold Rabs. destruct Rcase_abs; lra. Qed.

Lemma Rabs_product x y a b : Rabs x <= a -> Rabs y <= b -> Rabs (x * y) <= a * b.
Proof. intros. rewrite Rabs_mult. apply Rmult_le_compat; auto using Rabs_pos. Qed.

Lemma Rabs_through y x z a b : Rabs (x - y) <= a -> Rabs (y - z) <= b -> Rabs (x - z) <= a + b.
Proof. rewrite !Rabs_bounds. lra. Qed.

Lemma within_reach s x : inside s x -> Rabs x <= val (reach s).
Proof. intros [? ?]. unfold reach. autorewrite with val. now apply RmaxAbs. Qed.

Lemma inside_hull s u x : inside s x \/ inside u x -> inside (hull s u) x.
Proof.
  unfold inside, hull; cbn [fst snd]. autorewrite with val.
  unfold Rmin, Rmax. repeat destruct Rle_dec; lra.
Qed.

Lemma inside_widened s r x y : inside s x -> Rabs (y - x) <= val r -> inside (widened s r) y.
Proof. unfold inside, widened; cbn [fst snd]. rewrite Rabs_bounds, val_qsub, val_qadd. lra. Qed.

Lemma inside_scaled w s x : inside s x -> inside (scaled w s) (val w * x).
Proof.
  unfold inside, scaled.
  destruct (qle_spec 0 w) as [H | H]; cbn [fst snd]; rewrite !val_mul; rewrite val_0 in H; nra.
Qed.

Lemma inside_added s u x y : inside s x -> inside u y -> inside (added s u) (x + y).
Proof. unfold inside, added; cbn [fst snd]. rewrite !val_qadd. lra. Qed.

(** * Keeping numbers short *)

(** Either reduce, or round down to a multiple of 1 / n. *)
Inductive grid := Exact | Multiples (n : bigN).

Definition unit_of (g : grid) : bigQ :=
  match g with Exact => 0%bigQ | Multiples n => BigQ.Qq 1 n end.

Definition tidy (g : grid) (x : bigQ) : bigQ :=
  match g, x with
  | Exact, _ => BigQ.red x
  | Multiples n, BigQ.Qq a b =>
      if (BigN.ltb 0 n && BigN.ltb n b)%bool then BigQ.Qq (a * BigZ.Pos n / BigZ.Pos b) n else x
  | _, _ => x
  end.

Definition tidy_up (g : grid) (x : bigQ) : bigQ := (- tidy g (- x))%bigQ.

Lemma unit_nonnegative g : 0 <= val (unit_of g).
Proof.
  destruct g as [|n]; cbn [unit_of]; [rewrite val_0; lra|].
  rewrite val_fraction. change (0 <= 1 / IZR (BigN.to_Z n)). unfold Rdiv. rewrite Rmult_1_l.
  destruct (IZR_le _ _ (BigN.spec_pos n)) as [H | <-].
  - now apply Rlt_le, Rinv_0_lt_compat.
  - rewrite Rinv_0. lra.
Qed.

Lemma floor_bounds a b : (0 < b)%Z -> IZR (a / b) <= IZR a / IZR b <= IZR (a / b) + 1.
Proof.
  intros positive. destruct (Z.mod_pos_bound a b positive) as [low%IZR_le high%IZR_lt].
  rewrite Z.mod_eq, minus_IZR, mult_IZR in low, high by lia. apply IZR_lt in positive.
  assert (IZR a = IZR a / IZR b * IZR b) by (field; lra). nra.
Qed.

Lemma tidy_below g x : 0 <= val x - val (tidy g x) <= val (unit_of g).
Proof.
  pose proof (unit_nonnegative g).
  destruct g as [|n]; cbn [tidy]; [rewrite val_red; lra|]. destruct x as [|a b]; [lra|].
  rewrite !BigN.spec_ltb. change (BigN.to_Z 0) with 0%Z.
  destruct (Z.ltb_spec 0 (BigN.to_Z n)) as [Hn|], (Z.ltb_spec (BigN.to_Z n) (BigN.to_Z b)) as [Hb|];
    cbn [andb unit_of]; cbn [unit_of] in H; try lra.
  rewrite !val_fraction, BigZ.spec_div, BigZ.spec_mul.
  change (BigZ.to_Z 1) with 1%Z. cbn [BigZ.to_Z].
  pose proof (floor_bounds (BigZ.to_Z a * BigN.to_Z n) (BigN.to_Z b) ltac:(lia)) as floor.
  rewrite mult_IZR in floor. apply IZR_lt in Hn, Hb.
  set (k := IZR (_ / _)) in *. set (A := IZR (BigZ.to_Z a)) in *.
  set (B := IZR (BigN.to_Z b)) in *. set (M := IZR (BigN.to_Z n)) in *.
  replace (A / B - k / M) with ((A * M / B - k) * / M) by (field; lra).
  pose proof (Rinv_0_lt_compat M Hn). nra.
Qed.

Lemma tidy_close g x : Rabs (val x - val (tidy g x)) <= val (unit_of g).
Proof. pose proof (tidy_below g x). apply Rabs_bounds. lra. Qed.

Lemma tidy_up_above g x : val x <= val (tidy_up g x).
Proof. pose proof (tidy_below g (- x)) as H. unfold tidy_up. rewrite val_opp in *. lra. Qed.
