(** Filters as polynomials: their sum and product, and what these do to a vector. *)

From Coq Require Import Reals List Lia Lra.
From PCNN Require Import Model Sums Convolution.
Import ListNotations.
Open Scope R_scope.

Fixpoint add_taps (v w : taps) : taps :=
  match v, w with
  | a :: v', b :: w' => a + b :: add_taps v' w'
  | [], _ => w
  | _, [] => v
  end.

Definition scale_taps (c : R) (w : taps) : taps := map (Rmult c) w.

Fixpoint multiply_taps (v w : taps) : taps :=
  match v with
  | [] => []
  | a :: v' => add_taps (scale_taps a w) (0 :: multiply_taps v' w)
  end.

Definition multiply_all (ws : list taps) : taps := fold_right multiply_taps [1] ws.

(** The filter with the taps f 0, ..., f (n - 1). *)
Definition taps_of (n : nat) (f : nat -> R) : taps := map f (seq 0 n).

(** * Taps and lengths *)

Lemma length_taps_of n f : length (taps_of n f) = n.
Proof. unfold taps_of. now rewrite map_length, seq_length. Qed.

Lemma nth_taps_of n f k : (k < n)%nat -> nth k (taps_of n f) 0 = f k.
Proof.
  intros H. rewrite (nth_indep _ 0 (f O)) by now rewrite length_taps_of.
  unfold taps_of. now rewrite map_nth, seq_nth.
Qed.

Lemma nth_add_taps v : forall w k, nth k (add_taps v w) 0 = nth k v 0 + nth k w 0.
Proof. induction v; intros [|b w] [|k]; simpl; try ring. apply IHv. Qed.

Lemma nth_scale_taps c w : forall k, nth k (scale_taps c w) 0 = c * nth k w 0.
Proof. induction w; intros [|k]; simpl; try ring. apply IHw. Qed.

Lemma length_add_taps v : forall w, length (add_taps v w) = Nat.max (length v) (length w).
Proof. induction v; intros [|b w]; simpl; auto. Qed.

Lemma length_scale_taps c w : length (scale_taps c w) = length w.
Proof. apply map_length. Qed.

Lemma length_multiply_taps v w m n : (length v <= S m)%nat -> (length w <= S n)%nat ->
  (length (multiply_taps v w) <= S (m + n))%nat.
Proof.
  intros Hv Hw. enough (length (multiply_taps v w) <= length v + n)%nat by lia. clear Hv.
  induction v; cbn [multiply_taps]; [simpl; lia|].
  rewrite length_add_taps, length_scale_taps. cbn [length]. lia.
Qed.

(** * A filter as weights on any sequence: both [polynomial] and [convolve] are of this form *)

Definition weigh (w : taps) (f : nat -> R) : R := sum (length w) (fun k => nth k w 0 * f k).

Lemma weigh_pad w f n : (length w <= n)%nat -> weigh w f = sum n (fun k => nth k w 0 * f k).
Proof.
  intros H. symmetry. apply sum_pad; [exact H|]. intros. rewrite nth_overflow by lia. ring.
Qed.

Lemma weigh_cons a w f : weigh (a :: w) f = a * f O + weigh w (fun k => f (S k)).
Proof. apply sum_first. Qed.

Lemma weigh_add v w f : weigh (add_taps v w) f = weigh v f + weigh w f.
Proof.
  rewrite !(weigh_pad _ f (length v + length w)) by (rewrite ?length_add_taps; lia).
  rewrite <- sum_plus. apply sum_ext. intros. rewrite nth_add_taps. ring.
Qed.

Lemma weigh_scale c w f : weigh (scale_taps c w) f = c * weigh w f.
Proof.
  unfold weigh. rewrite length_scale_taps, <- sum_scale.
  apply sum_ext. intros. rewrite nth_scale_taps. ring.
Qed.

Lemma weigh_multiply v w : forall f,
  weigh (multiply_taps v w) f = weigh v (fun j => weigh w (fun k => f (j + k)%nat)).
Proof.
  induction v as [|a v IH]; intros f; [reflexivity|]. cbn [multiply_taps].
  rewrite weigh_add, weigh_scale, !weigh_cons, IH, Rmult_0_l, Rplus_0_l. reflexivity.
Qed.

Lemma weigh_same_taps v w f : (forall k, nth k v 0 = nth k w 0) -> weigh v f = weigh w f.
Proof.
  intros H. rewrite !(weigh_pad _ f (length v + length w)) by lia.
  apply sum_ext. intros. now rewrite H.
Qed.

(** * Polynomials *)

Lemma polynomial_nil z : polynomial [] z = 0.
Proof. reflexivity. Qed.

Lemma polynomial_cons a w z : polynomial (a :: w) z = a + z * polynomial w z.
Proof.
  unfold polynomial. cbn [length]. rewrite sum_first, <- sum_scale.
  f_equal; [|apply sum_ext; intros]; simpl; ring.
Qed.

Lemma polynomial_add v w z : polynomial (add_taps v w) z = polynomial v z + polynomial w z.
Proof. apply (weigh_add v w (pow z)). Qed.

Lemma polynomial_scale c w z : polynomial (scale_taps c w) z = c * polynomial w z.
Proof. apply (weigh_scale c w (pow z)). Qed.

Lemma polynomial_multiply v w z :
  polynomial (multiply_taps v w) z = polynomial v z * polynomial w z.
Proof.
  induction v as [|a v IH]; cbn [multiply_taps]; [rewrite polynomial_nil; ring|].
  rewrite polynomial_add, polynomial_scale, !polynomial_cons, IH. ring.
Qed.

Lemma polynomial_multiply_all ws z :
  polynomial (multiply_all ws) z = product (length ws) (fun j => polynomial (nth j ws []) z).
Proof.
  induction ws as [|w ws IH]; [unfold polynomial; simpl; ring|].
  cbn [length]. rewrite product_first. cbn [nth]. rewrite <- IH. apply polynomial_multiply.
Qed.

Lemma polynomial_bound w z : Rabs z <= 1 -> Rabs (polynomial w z) <= taps_norm w.
Proof.
  intros H. rewrite <- (Rmult_1_r (taps_norm w)). apply (dot_bound _ (fun k => nth k w 0)).
  intros k _. rewrite <- RPow_abs, <- (pow1 k). apply pow_incr. split; [apply Rabs_pos|exact H].
Qed.

(** The constant term is at most z times a fixed bound, for every small z > 0. *)
Lemma vanishing_polynomial w : (forall z, 0 < z -> polynomial w z = 0) -> forall k, nth k w 0 = 0.
Proof.
  induction w as [|a w IH]; intros H k; [now destruct k|].
  assert (Ha : a = 0).
  { destruct (Req_dec a 0) as [|Ha]; [assumption|exfalso]. apply Rabs_pos_lt in Ha.
    assert (0 <= taps_norm w) by apply norm_1_nonneg.
    set (z := Rabs a / (Rabs a + taps_norm w)).
    assert (Hz : 0 < z) by (apply Rdiv_lt_0_compat; lra).
    assert (z * (Rabs a + taps_norm w) = Rabs a) by (unfold z; field; lra).
    assert (Rabs (polynomial w z) <= taps_norm w)
      by (apply polynomial_bound; rewrite Rabs_pos_eq; nra).
    specialize (H z Hz). rewrite polynomial_cons in H.
    assert (Rabs a = z * Rabs (polynomial w z)); [|nra].
    replace a with (- (z * polynomial w z)) by lra.
    rewrite Rabs_Ropp, Rabs_mult, (Rabs_pos_eq z); lra. }
  destruct k; [exact Ha|]. apply IH. intros z Hz.
  specialize (H z Hz). rewrite polynomial_cons in H. nra.
Qed.

Lemma polynomial_determines_taps v w :
  (forall z, polynomial v z = polynomial w z) -> forall k, nth k v 0 = nth k w 0.
Proof.
  intros H k. enough (E : nth k (add_taps v (scale_taps (-1) w)) 0 = 0).
  { rewrite nth_add_taps, nth_scale_taps in E. lra. }
  apply vanishing_polynomial. intros z _. rewrite polynomial_add, polynomial_scale, H. ring.
Qed.

(** * Convolution *)

Lemma convolve_taps_of d n f h i :
  convolve d (taps_of n f) h i = sum n (fun k => f k * h (behind d i k)).
Proof. unfold convolve. rewrite length_taps_of. apply sum_ext. intros. now rewrite nth_taps_of. Qed.

Lemma convolve_identity d h i : (i < d)%nat -> convolve d [1] h i = h i.
Proof. intros H. unfold convolve. simpl. rewrite behind_0 by exact H. ring. Qed.

Lemma convolve_add_taps d v w h i :
  convolve d (add_taps v w) h i = convolve d v h i + convolve d w h i.
Proof. apply (weigh_add v w (fun k => h (behind d i k))). Qed.

Lemma convolve_scale_taps d c w h i : convolve d (scale_taps c w) h i = c * convolve d w h i.
Proof. apply (weigh_scale c w (fun k => h (behind d i k))). Qed.

Lemma convolve_multiply d v w h i : (0 < d)%nat ->
  convolve d (multiply_taps v w) h i = convolve d v (convolve d w h) i.
Proof.
  intros Hd. etransitivity; [apply (weigh_multiply v w (fun k => h (behind d i k)))|].
  apply sum_ext. intros j _. f_equal. apply sum_ext. intros k _. now rewrite behind_behind.
Qed.

Lemma convolve_same_polynomial d v w h i :
  (forall z, polynomial v z = polynomial w z) -> convolve d v h i = convolve d w h i.
Proof.
  intros H. apply (weigh_same_taps v w (fun k => h (behind d i k))), polynomial_determines_taps, H.
Qed.

(** The factors of W, in the form that [factorization] gives them, act in turn as W does. *)
Lemma convolve_factors d ws W :
  (forall z, product (length ws) (fun j => polynomial (nth j ws []) z) = polynomial W z) ->
  forall h i, (i < d)%nat -> fold_right (convolve d) h ws i = convolve d W h i.
Proof.
  intros H h i Hi. rewrite <- (convolve_same_polynomial d (multiply_all ws) W)
    by (intros; now rewrite polynomial_multiply_all).
  clear H. revert i Hi. induction ws as [|w ws IH]; intros i Hi; simpl.
  - now rewrite convolve_identity.
  - rewrite convolve_multiply by lia. apply convolve_ext; [lia|exact IH].
Qed.
