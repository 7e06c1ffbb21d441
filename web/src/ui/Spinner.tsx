export const Spinner = () => <span class="spinner" />;
