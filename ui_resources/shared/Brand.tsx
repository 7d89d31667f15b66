export function Brand() {
  return (
    <p class="brand">
      <img src="/icon.svg" alt="" />
      <span>Hearthside</span>
    </p>
  );
}
