(** The convolution of filters is the product of their polynomials. So Lemma 3.1.2 can be read in
    either way. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model ConvolutionClaims Sums Filters Factorization.
Import ListNotations.
Open Scope R_scope.

Lemma nth_multiply_taps w v : forall n,
  nth n (multiply_taps v w) 0 = sum (S n) (fun k => nth k v 0 * nth (n - k) w 0).
Proof.
  induction v as [|a v IH]; intros n; cbn [multiply_taps].
  - rewrite sum_zero; [now destruct n | intros [|k] _; apply Rmult_0_l].
  - rewrite nth_add_taps, nth_scale_taps, sum_first, Nat.sub_0_r. f_equal.
    destruct n; [reflexivity | apply IH].
Qed.

Lemma nth_filter_product v w n : nth n (filter_product v w) 0 = nth n (multiply_taps v w) 0.
Proof.
  rewrite nth_multiply_taps. destruct (Nat.lt_ge_cases n (length v + length w - 1)) as [H|H].
  - exact (nth_taps_of _ _ n H).
  - rewrite nth_overflow by (unfold filter_product; now rewrite map_length, seq_length).
    symmetry. apply sum_zero. intros k Hk.
    destruct (Nat.lt_ge_cases k (length v)); [rewrite (nth_overflow w) | rewrite (nth_overflow v)];
      (ring || lia).
Qed.

Lemma polynomial_filter_product v w z :
  polynomial (filter_product v w) z = polynomial v z * polynomial w z.
Proof. rewrite <- polynomial_multiply. apply (weigh_same_taps _ _ (pow z)), nth_filter_product. Qed.

Lemma polynomial_filter_products ws z :
  polynomial (fold_right filter_product [1] ws) z = polynomial (multiply_all ws) z.
Proof.
  induction ws as [|w ws IH]; [reflexivity|].
  simpl. now rewrite polynomial_filter_product, polynomial_multiply, IH.
Qed.

Theorem constant_has_no_empty_factorization : ~ lemma_3_1_2.
Proof.
  intros H.
  destruct (H 2%nat O [2]) as ([|w ws] & [_ E] & Hcount);
    [lia | split; simpl; [reflexivity|lra] | |].
  - specialize (E O). simpl in E. lra.
  - cbn [length] in Hcount. rewrite S_INR in Hcount. pose proof (pos_INR (length ws)).
    change (INR 0) with 0 in Hcount. lra.
Qed.

Lemma ceil_div_least a b J : (0 < b)%nat -> (a <= J * b)%nat -> (ceil_div a b <= J)%nat.
Proof. intros Hb H. pose proof (ceil_div_spec a b Hb). nia. Qed.

Lemma ceil_div_below a b J : (0 < b)%nat -> (J <= ceil_div a b)%nat -> INR J < INR a / INR b + 1.
Proof.
  intros Hb HJ. pose proof (ceil_div_spec a b Hb). assert (Hlt : (J * b < a + b)%nat) by nia.
  apply lt_INR in Hlt. rewrite mult_INR, plus_INR in Hlt. apply lt_0_INR in Hb.
  apply (Rmult_lt_reg_r (INR b)); [exact Hb|]. field_simplify; lra.
Qed.

Theorem few_short_factors : lemma_3_1_2_repaired.
Proof.
  intros s M W Hs HM HW. pose proof (half_spec s) as Hhalf. set (h := (s / 2)%nat) in Hhalf.
  destruct (packed_factors s (2 * h) h W) as (ws & Hcount & Hshort & E); [lia..|].
  replace (length W - 1)%nat with M in Hcount by lia.
  assert (Hfew : (length ws <= ceil_div M (s - 1))%nat).
  { rewrite Hcount. apply ceil_div_least; [lia|].
    pose proof (ceil_div_spec M (s - 1) ltac:(lia)). nia. }
  exists ws. repeat split; [exact Hshort | | | exact Hfew |].
  - apply polynomial_determines_taps. intros z. now rewrite polynomial_filter_products.
  - replace (INR s - 1) with (INR (s - 1)) by (apply minus_INR; lia).
    apply ceil_div_below; [lia|exact Hfew].
  - intros [k Hk]. replace s with (2 * h)%nat by lia. now apply Nat.eq_le_incl.
Qed.
