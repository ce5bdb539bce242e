(** Max-min strings of planes, in the sense of Hanin and Sellke, are dense on a box.

    Write Q for the squared length. By uniform continuity, F + H Q and - F + H Q are convex up to a
    small error when H is large, so each is nearly a maximum of planes. A plane below F + H (Q - r)
    is below F inside the ball Q < r, and can be close to F at its rim. So a string that is right
    on one ball can be made right on a slightly larger one. *)

From Coq Require Import Reals Lia Lra.
From PCNN Require Import Model Sums Continuity.
Open Scope R_scope.

(** A minimum is a maximum between two changes of sign. *)
Inductive is_string (d : nat) : (vector -> R) -> Prop :=
  | string_zero : is_string d (fun _ => 0)
  | string_max g a c : is_string d g -> is_string d (fun y => Rmax (g y) (dot d a y + c))
  | string_opp g : is_string d g -> is_string d (fun y => - g y).

Lemma archimedes a b : 0 < b -> exists n, a < INR n * b.
Proof.
  intros Hb. exists (Z.to_nat (up (a / b))). destruct (archimed (a / b)) as [Hup _].
  assert (IZR (up (a / b)) <= INR (Z.to_nat (up (a / b))))
    by (rewrite INR_IZR_INZ; apply IZR_le; lia).
  replace a with (a / b * b) at 1 by (field; lra). nra.
Qed.

Section Density.
Variables (d : nat) (lo hi : vector).

Definition nearly_convex (eta : R) (U : vector -> R) : Prop :=
  continuous_in d U /\ forall p, box d lo hi p -> exists a c,
    U p - eta <= dot d a p + c /\ forall y, box d lo hi y -> dot d a y + c <= U y.

(** Any string can be raised almost to U on the set X, without being pushed above U anywhere. *)
Definition can_raise (eta : R) (U : vector -> R) (X : vector -> Prop) : Prop :=
  forall g, is_string d g -> exists g', is_string d g' /\
    (forall y, box d lo hi y -> g y <= g' y <= Rmax (g y) (U y)) /\
    (forall y, box d lo hi y -> X y -> U y - 2 * eta <= g' y).

Lemma raise_string eta U : 0 < eta -> nearly_convex eta U -> can_raise eta U (box d lo hi).
Proof.
  intros Heta [HU Hplanes]. apply box_induction; [split|].
  - intros X HX g Hg. exists g. split; [easy|]. split; [|now intros y _ ?%HX].
    split; [lra | apply Rmax_l].
  - intros X Y Z HX HY HZ g (g1 & (g2 & Hg2 & Hmove2 & Hreach2)%HY & Hmove1 & Hreach1)%HX.
    exists g2. split; [easy|].
    split; intros y Hy; specialize (Hmove1 y Hy); specialize (Hmove2 y Hy).
    + revert Hmove1 Hmove2. unfold Rmax. repeat destruct Rle_dec; lra.
    + intros [?%(Hreach1 y Hy) | ?%(Hreach2 y Hy)]%HZ; lra.
  - intros p (a & c & Hclose & Hbelow)%Hplanes.
    destruct (continuous_in_minus d _ _ HU (continuous_in_dot d a) p eta Heta)
      as (delta & Hdelta & H).
    exists delta. split; [easy|]. intros g Hg. exists (fun y => Rmax (g y) (dot d a y + c)).
    split; [now constructor|]. split; intros y Hy%Hbelow.
    + split; [apply Rmax_l | now apply Rle_max_compat_l].
    + intros Hnear%H. eapply Rle_trans; [|apply Rmax_r]. split_Rabs; lra.
Qed.

Definition square (y : vector) : R := dot d y y.

Lemma square_nonneg y : 0 <= square y.
Proof. apply sum_nonneg. intros. apply Rle_0_sqr. Qed.

Lemma square_continuous : continuous_in d square.
Proof.
  apply (continuous_in_sum d d (fun j y => y j * y j)).
  auto using continuous_in_mult, continuous_in_coordinate.
Qed.

Lemma square_difference y p : square (fun i => y i - p i) = square y - 2 * dot d p y + square p.
Proof.
  unfold square. rewrite dot_minus, !(dot_comm d (fun _ => _ - _)), !dot_minus, (dot_comm d y p).
  ring.
Qed.

Definition quadratic_modulus (F : vector -> R) (eta H : R) : Prop :=
  forall p y, box d lo hi p -> box d lo hi y ->
  Rabs (F y - F p) <= eta + H * square (fun i => y i - p i).

Lemma quadratic_modulus_exists F eta : continuous_in d F -> 0 < eta ->
  exists H, 0 < H /\ quadratic_modulus F eta H.
Proof.
  intros HF Heta. destruct (continuous_in_bounded d lo hi F HF) as (B & HB & Hbound).
  destruct (continuous_in_uniformly d lo hi F eta HF Heta) as (delta & Hdelta & Hnear).
  set (H := 2 * B / (delta * delta)). assert (HH : 0 < H) by (apply Rdiv_lt_0_compat; nra).
  exists H. split; [easy|]. intros p y Hp Hy. set (q := square _).
  destruct (Rlt_le_dec q (delta * delta)) as [Hq|Hq].
  - assert (0 <= H * q) by (apply Rmult_le_pos; [lra | apply square_nonneg]).
    enough (Rabs (F y - F p) < eta) by lra. apply Hnear; [easy|]. intros j Hj.
    assert (Hterm : (y j - p j) * (y j - p j) <= q).
    { apply (term_le_sum d j (fun i => (y i - p i) * (y i - p i))); [|easy]. intros.
      apply Rle_0_sqr. }
    clear - Hterm Hq Hdelta. split_Rabs; nra.
  - apply (Rmult_le_compat_l H) in Hq; [|lra].
    replace (H * (delta * delta)) with (2 * B) in Hq by (unfold H; field; lra).
    apply Hbound in Hp, Hy. split_Rabs; lra.
Qed.

Lemma bowl_nearly_convex F eta H r : continuous_in d F -> quadratic_modulus F eta H ->
  nearly_convex eta (fun y => F y + (H * square y - r)).
Proof.
  intros HF Hmodulus. split.
  { auto using continuous_in_plus, continuous_in_minus, continuous_in_mult, continuous_in_const,
      square_continuous. }
  intros p Hp. exists (fun i => 2 * H * p i), (F p - eta - H * square p - r).
  split; [|intros y Hy]; rewrite dot_comm, dot_scale; [unfold square; lra|].
  specialize (Hmodulus p y Hp Hy). rewrite square_difference, dot_comm in Hmodulus. split_Rabs; lra.
Qed.

Lemma string_on_ball F eta H n : continuous_in d F -> 0 < eta -> 0 < H ->
  quadratic_modulus F eta H -> exists g, is_string d g /\
    forall y, box d lo hi y -> H * square y < INR n * eta -> F y - 3 * eta <= g y <= F y + 3 * eta.
Proof.
  intros HF Heta HH Hmodulus. induction n as [|n (g & Hg & Hinner)].
  { exists (fun _ => 0). split; [constructor|]. intros y _. pose proof (square_nonneg y). cbn. nra.
    }
  assert (Hopp : quadratic_modulus (fun y => - F y) eta H).
  { intros p y Hp Hy. specialize (Hmodulus p y Hp Hy). split_Rabs; lra. }
  set (r := INR (S n) * eta).
  destruct (raise_string eta _ Heta (bowl_nearly_convex _ _ _ r HF Hmodulus) g Hg)
    as (g1 & Hg1%string_opp & Hmove1 & Hreach1).
  destruct (raise_string eta _ Heta (bowl_nearly_convex _ _ _ r (continuous_in_opp d F HF) Hopp)
    _ Hg1) as (g2 & Hg2%string_opp & Hmove2 & Hreach2).
  exists (fun y => - g2 y). split; [easy|]. intros y Hy.
  generalize (Hinner y Hy) (Hmove1 y Hy) (Hmove2 y Hy) (Hreach1 y Hy Hy) (Hreach2 y Hy Hy).
  unfold r, Rmax. rewrite S_INR. repeat destruct Rle_dec; lra.
Qed.

Theorem strings_are_dense F eps : continuous_in d F -> 0 < eps ->
  exists g, is_string d g /\ forall y, box d lo hi y -> Rabs (g y - F y) <= eps.
Proof.
  intros HF Heps. assert (Heta : 0 < eps / 3) by lra.
  destruct (quadratic_modulus_exists F _ HF Heta) as (H & HH & Hmodulus).
  destruct (continuous_in_bounded d lo hi square square_continuous) as (B & _ & HB).
  destruct (archimedes (H * B) _ Heta) as (n & Hn).
  destruct (string_on_ball F _ H n HF Heta HH Hmodulus) as (g & Hg & Hclose).
  exists g. split; [easy|]. intros y Hy. specialize (HB y Hy).
  rewrite Rabs_pos_eq in HB by apply square_nonneg.
  specialize (Hclose y Hy ltac:(nra)). split_Rabs; lra.
Qed.

End Density.
