/* This does not compile. */
int main(void) {
  return head;
}
