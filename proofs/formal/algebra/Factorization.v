(** Lemma 3.1.2. A complex root gives a real factor of degree 1 or 2, two linear factors make a
    quadratic one, and s/2 quadratic factors fit into one filter. *)

From Coq Require Import Reals List Lia Lra.
From Coquelicot Require Import Complex.
From PCNN Require Import Model Statements Sums Filters ComplexRoots.
Import ListNotations.
Open Scope R_scope.

(** W is a product of two filters, of degrees at most m and n. *)
Definition splits (W : taps) (m n : nat) : Prop :=
  exists u v, (length u <= S m)%nat /\ (length v <= S n)%nat /\
    forall z, polynomial W z = polynomial u z * polynomial v z.

Lemma horner_real W (x : R) : horner (map RtoC W) x = polynomial W x.
Proof.
  induction W as [|a W IH]; [reflexivity|].
  simpl. now rewrite IH, polynomial_cons, RtoC_plus, RtoC_mult.
Qed.

Lemma divide_linear t n : forall W, (length W <= S n)%nat -> exists V, (length V <= n)%nat /\
  forall z, polynomial W z = (z - t) * polynomial V z + polynomial W t.
Proof.
  induction n as [|n IH]; intros W HW.
  - exists []. split; [auto|]. intros z.
    destruct W as [|a [|]]; [| |simpl in HW; lia]; unfold polynomial; simpl; ring.
  - destruct W as [|a W]; [exists []; split; [simpl; lia | intros; rewrite !polynomial_nil; ring]|].
    destruct (IH W) as (V & HV & E); [simpl in HW; lia|]. exists (polynomial W t :: V).
    split; [simpl; lia|]. intros z. rewrite !polynomial_cons, (E z). ring.
Qed.

Lemma divide_quadratic (b c : R) n : forall W, (length W <= S (S n))%nat ->
  exists V (r0 r1 : R), (length V <= n)%nat /\ forall z : C,
    horner (map RtoC W) z =
      (horner (map RtoC [c; b; 1%R]) z * horner (map RtoC V) z + r0 + r1 * z)%C.
Proof.
  induction n as [|n IH]; intros W HW.
  - exists [], (nth 0 W 0), (nth 1 W 0). split; [auto|]. intros z.
    destruct W as [|a [|a' [|]]]; [| | |simpl in HW; lia]; simpl; ring.
  - destruct W as [|a W]; [exists [], 0, 0; split; [simpl; lia | intros; simpl; ring]|].
    destruct (IH W) as (V & r0 & r1 & HV & E); [simpl in HW; lia|].
    exists (r1 :: V), (a - r1 * c), (r0 - r1 * b). split; [simpl; lia|].
    intros z. cbn [map horner] in *. rewrite E, !RtoC_minus, !RtoC_mult. ring.
Qed.

Lemma real_root_splits W n t : (length W <= S (S n))%nat -> polynomial W t = 0 -> splits W 1 n.
Proof.
  intros HW Ht. destruct (divide_linear t (S n) W HW) as (V & HV & E). exists [- t; 1], V.
  repeat split; auto. intros z. rewrite E, Ht, !polynomial_cons, polynomial_nil. ring.
Qed.

(** The remainder by (z - root)(z - conjugate) is real and linear, so it is 0. *)
Lemma complex_root_splits W n x y : (length W <= S (S (S n)))%nat -> y <> 0 ->
  horner (map RtoC W) (x, y) = 0 -> splits W 2 n.
Proof.
  intros HW Hy Hroot.
  destruct (divide_quadratic (-2 * x) (x * x + y * y) (S n) W HW) as (V & r0 & r1 & HV & E).
  set (q := [x * x + y * y; -2 * x; 1]) in *.
  assert (Hq : horner (map RtoC q) (x, y) = 0) by (apply injective_projections; simpl; ring).
  rewrite E, Hq in Hroot. injection Hroot as Hreal Himaginary.
  assert (r1 = 0) by nra. subst r1. assert (r0 = 0) by lra. subst r0.
  exists q, V. repeat split; auto. intros z. apply RtoC_inj.
  rewrite RtoC_mult, <- !horner_real, E. ring.
Qed.

Lemma small_factor W n : (length W <= S (S (S n)))%nat -> splits W 1 (S n) \/ splits W 2 n.
Proof.
  intros HW. destruct (fundamental_theorem_of_algebra (map RtoC W)) as [Hconstant | [[x y] Hroot]].
  - left. exists [1], [polynomial W 0]. repeat split; [simpl; lia..|]. intros z.
    specialize (Hconstant z 0). rewrite !horner_real in Hconstant. apply RtoC_inj in Hconstant.
    rewrite Hconstant, !polynomial_cons, polynomial_nil. ring.
  - destruct (Req_dec y 0) as [->|Hy]; [left | right; now apply (complex_root_splits W n x y)].
    apply (real_root_splits W (S n) x HW), RtoC_inj. now rewrite <- horner_real.
Qed.

Lemma splits_again W a b c n : splits W a n ->
  (forall V, (length V <= S n)%nat -> splits V b c) -> splits W (a + b) c.
Proof.
  intros (u & V & Hu & HV & E) H. destruct (H V HV) as (u' & v & Hu' & Hv & E').
  exists (multiply_taps u u'), v. repeat split; [now apply length_multiply_taps | exact Hv |].
  intros z. rewrite polynomial_multiply, E, E'. ring.
Qed.

Lemma splits_trivially W m n : (length W <= S m)%nat -> splits W m n.
Proof.
  intros H. exists W, [1]. repeat split; [exact H | simpl; lia |].
  intros z. rewrite polynomial_cons, polynomial_nil. ring.
Qed.

Lemma quadratic_factor W n : (length W <= S (2 + n))%nat -> splits W 2 n.
Proof.
  intros HW. destruct n as [|n]; [now apply splits_trivially|].
  destruct (small_factor W (S n) HW) as [(u & V & Hu & HV & E)|]; [|assumption].
  destruct (small_factor V n HV) as [(u' & v & Hu' & Hv & E') | (q & v & Hq & Hv & E')].
  - exists (multiply_taps u u'), v.
    repeat split; [now apply (length_multiply_taps _ _ 1 1) | exact Hv |].
    intros z. rewrite polynomial_multiply, E, E'. ring.
  - exists q, (multiply_taps u v).
    repeat split; [exact Hq | now apply (length_multiply_taps _ _ 1 n) |].
    intros z. rewrite polynomial_multiply, E, E'. ring.
Qed.

Lemma even_factor h : forall n W, (length W <= S (2 * h + n))%nat -> splits W (2 * h) n.
Proof.
  induction h as [|h IH]; intros n W HW.
  - exists [1], W. repeat split; auto. intros z. rewrite polynomial_cons, polynomial_nil. ring.
  - replace (2 * S h)%nat with (2 + 2 * h)%nat by lia.
    apply (splits_again W 2 _ _ (2 * h + n)); [apply quadratic_factor; lia | apply IH].
Qed.

Lemma even_factors h J : forall W, (length W <= S (S J * (2 * h)))%nat ->
  exists ws, length ws = S J /\ (forall w, In w ws -> (length w <= S (2 * h))%nat) /\
    forall z, polynomial (multiply_all ws) z = polynomial W z.
Proof.
  induction J as [|J IH]; intros W HW.
  - exists [W]. repeat split; [intros w [<-|[]]; lia|].
    intros z. simpl. rewrite polynomial_multiply, polynomial_cons, polynomial_nil. ring.
  - destruct (even_factor h (S J * (2 * h)) W) as (u & V & Hu & HV & E); [lia|].
    destruct (IH V HV) as (ws & Hcount & Hshort & E'). exists (u :: ws).
    repeat split; [simpl; lia | intros w [<-|]; auto |].
    intros z. rewrite E, <- E'. apply polynomial_multiply.
Qed.

Lemma ceil_div_spec a b : (0 < b)%nat -> (a <= ceil_div a b * b < a + b)%nat.
Proof.
  intros Hb. unfold ceil_div.
  pose proof (Nat.div_mod (a + b - 1) b). pose proof (Nat.mod_upper_bound (a + b - 1) b). lia.
Qed.

(** Each filter takes up a degree of q at least, if an even number lies between q and s. *)
Lemma packed_factors s q h W : (0 < q <= 2 * h)%nat -> (2 * h <= s)%nat -> (2 <= length W)%nat ->
  exists ws, length ws = ceil_div (length W - 1) q /\
    (forall w, In w ws -> (length w <= s + 1)%nat) /\
    forall z, polynomial (multiply_all ws) z = polynomial W z.
Proof.
  intros Hq Hs HW. destruct (ceil_div_spec (length W - 1) q) as [Hcover _]; [lia|].
  destruct (ceil_div (length W - 1) q) as [|J]; [lia|].
  destruct (even_factors h J W) as (ws & Hcount & Hshort & E); [nia|].
  exists ws. repeat split; auto. intros w Hw. apply Hshort in Hw. lia.
Qed.

Lemma half_spec s : (s - 1 <= 2 * (s / 2) <= s)%nat.
Proof. pose proof (Nat.div_mod s 2). pose proof (Nat.mod_upper_bound s 2). lia. Qed.

Theorem short_factors : factorization.
Proof.
  intros s W Hs HW. pose proof (half_spec s).
  destruct (packed_factors s (s - 1) (s / 2) W) as (ws & Hcount & Hshort & E); [lia..|].
  exists ws. repeat split; [now apply Nat.eq_le_incl | exact Hshort |].
  intros z. now rewrite <- polynomial_multiply_all.
Qed.
