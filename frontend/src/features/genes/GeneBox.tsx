import { TextInput } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useNavigate } from "@tanstack/react-router";
import { Form } from "../../components/Form";

/** Leads to a gene's page. */
export function GeneBox() {
  const navigate = useNavigate();
  return (
    <search>
      <Form
        onSubmit={({ gene = "" }, form) => {
          if (gene.trim()) navigate({ to: "/genes/$name", params: { name: gene.trim() } });
          form.reset();
        }}
      >
        <TextInput
          size="xs"
          w={{ base: 120, md: 170 }}
          aria-label="Look up a gene"
          placeholder="Look up a gene"
          leftSection={<IconSearch size={14} />}
          maxLength={200}
          name="gene"
        />
      </Form>
    </search>
  );
}
