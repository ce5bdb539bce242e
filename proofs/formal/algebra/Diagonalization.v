(** Lemma 3.2.4 and equation (16). The columns of F are eigenvectors of every circulant, and F^H / d
    is the inverse of F. The printed product, with F and F^H exchanged, is d times the transpose. *)

From Coq Require Import Reals List Lia Lra.
From Coquelicot Require Import Complex.
From PCNN Require Import Model ConvolutionClaims.
From PCNN Require Import Sums Convolution LinearAlgebra ComplexNumbers Circulants.
Import ListNotations.
Open Scope R_scope.

(** * Complex sums *)

Lemma complex_sum_ext n f g :
  (forall i, (i < n)%nat -> f i = g i) -> complex_sum n f = complex_sum n g.
Proof. induction n; intros H; simpl; [reflexivity|]. rewrite IHn, H; auto. Qed.

Lemma complex_sum_parts n f :
  complex_sum n f = (sum n (fun i => fst (f i)), sum n (fun i => snd (f i))).
Proof. induction n; simpl; [|rewrite IHn]; reflexivity. Qed.

Lemma complex_sum_scale n c f : (c * complex_sum n f)%C = complex_sum n (fun i => (c * f i)%C).
Proof. induction n; simpl; [|rewrite <- IHn]; ring. Qed.

Lemma complex_sum_scale_r n c f : (complex_sum n f * c)%C = complex_sum n (fun i => (f i * c)%C).
Proof. induction n; simpl; [|rewrite <- IHn]; ring. Qed.

Lemma complex_sum_single n j f :
  (j < n)%nat -> (forall i, i <> j -> f i = RtoC 0) -> complex_sum n f = f j.
Proof.
  intros Hj H. rewrite complex_sum_parts, !(sum_single n j); try exact Hj; [now destruct (f j) | |];
    intros; now rewrite H.
Qed.

Lemma complex_sum_swap n m (f : nat -> nat -> C) :
  complex_sum n (fun i => complex_sum m (f i)) =
    complex_sum m (fun j => complex_sum n (fun i => f i j)).
Proof.
  rewrite !complex_sum_parts. f_equal.
  all: erewrite sum_ext by (intros; rewrite complex_sum_parts; simpl; reflexivity).
  all: rewrite sum_swap; apply sum_ext; intros; now rewrite complex_sum_parts.
Qed.

Section Width.
  Variable d : nat.
  Hypothesis Hd : (1 <= d)%nat.

  Lemma width_positive : 0 < INR d.
  Proof. now apply lt_0_INR. Qed.

  (** * Roots of unity *)

  Lemma omega_plus a b : omega d (a + b) = (omega d a * omega d b)%C.
  Proof. etransitivity; [|apply turn_plus]. apply (f_equal turn). rewrite plus_IZR. lra. Qed.

  Lemma omega_0 : omega d 0 = RtoC 1.
  Proof. rewrite <- turn_0. apply (f_equal turn). lra. Qed.

  Lemma omega_conjugate a : Cconj (omega d a) = omega d (- a).
  Proof.
    unfold omega, Cconj. simpl. rewrite <- sin_neg, <- cos_neg. apply (f_equal turn).
    rewrite opp_IZR. lra.
  Qed.

  Lemma omega_period q : omega d (q * Z.of_nat d) = RtoC 1.
  Proof.
    pose proof width_positive. unfold omega. rewrite mult_IZR, <- INR_IZR_INZ.
    replace (2 * PI * (IZR q * INR d) / INR d) with (2 * (IZR q * PI)) by (field; lra).
    rewrite cos_2a_sin, sin_2a, sin_eq_0_1 by now exists q. unfold RtoC. f_equal; ring.
  Qed.

  Lemma omega_not_one n : (0 < Z.abs n < Z.of_nat d)%Z -> omega d n <> RtoC 1.
  Proof.
    intros Hn [= Hcos _]. pose proof width_positive. pose proof PI_RGT_0.
    replace (2 * PI * IZR n / INR d) with (2 * (IZR n / INR d * PI)) in Hcos by (field; lra).
    rewrite cos_2a_sin in Hcos. destruct (sin_eq_0_0 (IZR n / INR d * PI)) as [q Hq]; [nra|].
    apply Rmult_eq_reg_r in Hq; [|lra].
    assert (n = q * Z.of_nat d)%Z
      by (apply eq_IZR; rewrite mult_IZR, <- INR_IZR_INZ, <- Hq; field; lra).
    destruct (Z.lt_trichotomy q 0) as [|[|]]; nia.
  Qed.

  Lemma omega_behind i m l :
    omega d (Z.of_nat (behind d i m) * l) =
      (omega d (- Z.of_nat m * l) * omega d (Z.of_nat i * l))%C.
  Proof.
    rewrite behind_is_difference, Z.mod_eq by lia. set (q := (_ / _)%Z).
    rewrite <- (Cmult_1_r (_ * _)%C), <- (omega_period (- q * l)), <- !omega_plus. f_equal. ring.
  Qed.

  Lemma geometric_sum n k :
    ((omega d n - 1) * complex_sum k (fun l => omega d (n * Z.of_nat l)) =
      omega d (n * Z.of_nat k) - 1)%C.
  Proof.
    induction k as [|k IH]; cbn [complex_sum].
    - rewrite Z.mul_0_r, omega_0. ring.
    - rewrite Cmult_plus_distr_l, IH, Nat2Z.inj_succ, Z.mul_succ_r, omega_plus. ring.
  Qed.

  Lemma dft_inverse :
    same_matrix d (times d (dft d) (dft_adjoint d)) (diagonal (fun _ => RtoC (INR d))).
  Proof.
    intros i j Hi Hj. unfold times, dft_adjoint, dft, diagonal.
    set (n := (Z.of_nat i - Z.of_nat j)%Z).
    rewrite (complex_sum_ext d _ (fun l => omega d (n * Z.of_nat l)))
      by (intros; rewrite omega_conjugate, <- omega_plus; f_equal; unfold n; ring).
    destruct (Nat.eqb_spec i j).
    - replace n with 0%Z by lia. cbn [Z.mul]. rewrite omega_0, complex_sum_parts, !sum_const.
      apply injective_projections; simpl; ring.
    - assert (omega d n - 1 <> 0)%C by (apply Cminus_eq_contra, omega_not_one; lia).
      pose proof (geometric_sum n d) as E. rewrite omega_period in E.
      set (total := complex_sum _ _) in *.
      replace total with ((omega d n - 1) * total / (omega d n - 1))%C by now field.
      rewrite E. now field.
  Qed.

  (** * Eigenvectors *)

  Lemma circulant_acts w v i :
    complex_sum d (fun j => (RtoC (circulant d w i j) * v j)%C) =
    complex_sum (length w) (fun m => (RtoC (nth m w 0%R) * v (behind d i m))%C).
  Proof.
    rewrite !complex_sum_parts. f_equal; simpl;
      [transitivity (convolve d w (fun j => fst (v j)) i) |
        transitivity (convolve d w (fun j => snd (v j)) i)].
    1, 3: rewrite (convolve_as_dot d w _ i Hd); apply sum_ext; intros;
      unfold circulant, unit_vector; ring.
    all: apply sum_ext; intros; ring.
  Qed.

  Lemma circulant_eigenvector w l i :
    complex_sum d (fun j => (RtoC (circulant d w i j) * omega d (Z.of_nat j * l))%C) =
    (eigenvalue d w l * omega d (Z.of_nat i * l))%C.
  Proof.
    unfold eigenvalue. rewrite circulant_acts, complex_sum_scale_r.
    apply complex_sum_ext. intros. rewrite omega_behind. ring.
  Qed.

  (** * Matrices *)

  Lemma times_assoc A B M i j : times d (times d A B) M i j = times d A (times d B M) i j.
  Proof.
    unfold times. erewrite complex_sum_ext by (intros; apply complex_sum_scale_r).
    rewrite complex_sum_swap. apply complex_sum_ext. intros. rewrite complex_sum_scale.
    apply complex_sum_ext. intros. ring.
  Qed.

  Lemma times_ext A A' B B' : same_matrix d A A' -> same_matrix d B B' ->
    same_matrix d (times d A B) (times d A' B').
  Proof. intros HA HB i j Hi Hj. apply complex_sum_ext. intros. now rewrite HA, HB. Qed.

  Lemma times_diagonal A e i j : (j < d)%nat -> times d A (diagonal e) i j = (A i j * e j)%C.
  Proof.
    intros Hj. unfold times, diagonal. rewrite (complex_sum_single d j), Nat.eqb_refl; trivial.
    intros k Hk. destruct (Nat.eqb_spec k j); [contradiction|ring].
  Qed.

  Lemma diagonal_times A e i j : (i < d)%nat -> times d (diagonal e) A i j = (e i * A i j)%C.
  Proof.
    intros Hi. unfold times, diagonal. rewrite (complex_sum_single d i), Nat.eqb_refl; trivial.
    intros k Hk. destruct (Nat.eqb_spec i k); [congruence|ring].
  Qed.

  (** D is diagonal, and P F = F D. *)
  Definition diagonalizes (D P : complex_matrix) : Prop :=
    exists e, same_matrix d D (diagonal e) /\
      same_matrix d (times d P (dft d)) (fun i l => (dft d i l * e l)%C).

  Lemma filter_diagonalized w : diagonalizes (eigenvalues d w) (filter_matrix d w).
  Proof.
    exists (fun l => eigenvalue d w (Z.of_nat l)). split; [easy|].
    intros i l _ _. rewrite Cmult_comm. apply circulant_eigenvector.
  Qed.

  Lemma times_diagonalized D P D' P' : diagonalizes D P -> diagonalizes D' P' ->
    diagonalizes (times d D D') (times d P P').
  Proof.
    intros (e & HD & HP) (e' & HD' & HP'). exists (fun l => (e l * e' l)%C).
    split; intros i l Hi Hl.
    - rewrite (times_ext _ _ _ _ HD HD'), diagonal_times by assumption.
      unfold diagonal. destruct (i =? l)%nat; ring.
    - rewrite times_assoc, (times_ext P P _ _ ltac:(easy) HP'), Cmult_assoc, <- HP by assumption.
      unfold times. rewrite complex_sum_scale_r. apply complex_sum_ext. intros. ring.
  Qed.

  Lemma product_diagonalized ws :
    diagonalizes (matrix_product d (map (eigenvalues d) ws))
      (matrix_product d (map (filter_matrix d) ws)).
  Proof.
    induction ws as [|w ws IH]; [|exact (times_diagonalized _ _ _ _ (filter_diagonalized w) IH)].
    exists (fun _ => RtoC 1). split; [easy|]. intros i l Hi _. simpl.
    rewrite diagonal_times by exact Hi. ring.
  Qed.

  Lemma conjugated_diagonal D P : diagonalizes D P ->
    same_matrix d (times d (times d (dft d) D) (dft_adjoint d)) (scaled (INR d) P).
  Proof.
    intros (e & HD & HP) i j Hi Hj.
    rewrite (times_ext _ (times d P (dft d)) _ (dft_adjoint d)); try easy.
    - rewrite times_assoc, (times_ext P P _ _ ltac:(easy) dft_inverse), times_diagonal
        by assumption.
      apply Cmult_comm.
    - intros k l Hk Hl.
      now rewrite (times_ext (dft d) (dft d) _ _ ltac:(easy) HD), times_diagonal, HP.
  Qed.

  Lemma diagonalization D P : diagonalizes D P ->
    same_matrix d P (scaled (/ INR d) (times d (times d (dft d) D) (dft_adjoint d))).
  Proof.
    intros H i j Hi Hj. unfold scaled.
    rewrite (conjugated_diagonal D P H) by assumption. unfold scaled.
    rewrite Cmult_assoc, <- RtoC_mult, Rinv_l by apply Rgt_not_eq, width_positive. ring.
  Qed.

  Lemma printed_product_is_transpose D P : diagonalizes D P ->
    same_matrix d (times d (times d (dft_adjoint d) D) (dft d)) (fun i j => scaled (INR d) P j i).
  Proof.
    intros H i j Hi Hj. rewrite <- (conjugated_diagonal D P H) by assumption.
    destruct H as (e & HD & _).
    apply complex_sum_ext. intros l Hl.
    rewrite !(fun A => times_ext A A _ _ (fun _ _ _ _ => eq_refl) HD), !times_diagonal
      by assumption.
    unfold dft_adjoint, dft. rewrite !(Z.mul_comm (Z.of_nat l)). ring.
  Qed.
End Width.

Theorem eigenpairs : lemma_3_2_4_eigenpairs.
Proof. intros d w l Hd v. split; [apply omega_0 | intros; now apply circulant_eigenvector]. Qed.

Theorem circulant_diagonalization : lemma_3_2_4_repaired.
Proof.
  intros d Hd. split; [now apply dft_inverse|]. intros w.
  now apply diagonalization, filter_diagonalized.
Qed.

Theorem product_diagonalization : eq_16_repaired.
Proof. intros d ws Hd. now apply diagonalization, product_diagonalized. Qed.

(** The shift (0, 1, 0) has 1 in the entry (1, 0), and 0 in the entry (0, 1). *)
Theorem printed_diagonalization_is_wrong : ~ lemma_3_2_4.
Proof.
  intros H. assert (Hd : (1 <= 3)%nat) by lia. destruct (H 3%nat [0; 1; 0] Hd eq_refl) as [c E].
  specialize (E 1%nat O ltac:(lia) ltac:(lia)). unfold scaled in E.
  rewrite (printed_product_is_transpose 3 Hd _ _ (filter_diagonalized 3 Hd _)) in E by lia.
  apply (f_equal fst) in E. unfold scaled, filter_matrix, circulant, convolve in E. simpl in E. lra.
Qed.

(** The filters (1, 2, 1) and (2, 1, 1) multiply to (5, 6, 5), whose matrix is not symmetric. *)
Theorem printed_product_is_wrong : ~ eq_16.
Proof.
  intros H. assert (Hd : (1 <= 3)%nat) by lia.
  destruct (H 3%nat 2%nat [[1; 2; 1]; [2; 1; 1]]) as [c E];
    [lia | discriminate | intros w [<-|[<-|[]]]; no_zero_tap |].
  pose proof (E O O ltac:(lia) ltac:(lia)) as E0. specialize (E 1%nat O ltac:(lia) ltac:(lia)).
  unfold scaled in E, E0.
  rewrite (printed_product_is_transpose 3 Hd _ _ (product_diagonalized 3 Hd _)) in E, E0 by lia.
  apply (f_equal fst) in E, E0. cbv -[Rplus Rmult Rminus IZR] in E, E0. lra.
Qed.
