#include <cstdio>

struct Node {
    int value;
    Node *next;
};

__global__ void running_total(Node *node) {
    for (int total = 0; node; node = node->next) node->value = total += node->value;
}

int main() {
    Node *head = nullptr;
    for (int i = 1; i <= 6; i++) {
        Node *node;
        cudaMallocManaged(&node, sizeof(Node));
        *node = {i * i, head};
        head = node;
    }
    running_total<<<1, 1>>>(head);
    cudaDeviceSynchronize();
    while (head) {
        Node *next = head->next;
        printf("%d\n", head->value);
        cudaFree(head);
        head = next;
    }
}
